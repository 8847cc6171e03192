"""Measures how well a model's predicted probabilities match its accuracy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

BINS = 10


def calibration(probabilities: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    """Compute calibration statistics for probabilities of shape (pairs, labels).

    In the result, `error` is the expected calibration error: the weighted mean difference between
    the top label's probability and its accuracy, over ten bins of equal width. `brier` is the Brier
    score, and `bins` describes each non-empty bin.
    """
    weights = weights / weights.sum()
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == gold
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    shares, confidence_sums, correct_sums = (
        np.bincount(bins, weights * x, BINS) for x in (1, confidence, right)
    )
    truth = np.eye(probabilities.shape[1])[gold]
    return _summary(
        shares,
        confidence_sums,
        correct_sums,
        float(weights @ np.square(probabilities - truth).sum(axis=1)),
    )


def _summary(
    shares: np.ndarray, confidence_sums: np.ndarray, correct_sums: np.ndarray, brier: float
) -> dict[str, Any]:
    return {
        "error": float(abs(confidence_sums - correct_sums).sum()),
        "brier": brier,
        "bins": [
            {"share": share, "confidence": confidence / share, "accuracy": accuracy / share}
            for share, confidence, accuracy in np.stack(
                [shares, confidence_sums, correct_sums], axis=1
            ).tolist()
            if share > 0
        ],
    }


def pool(calibrations: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Combine the calibration statistics of several runs, giving each run equal weight."""
    shares, confidence_sums, correct_sums = np.zeros((3, BINS))
    for entry in (entry for each in calibrations for entry in each["bins"]):
        place, share = (
            min(int(entry["confidence"] * BINS), BINS - 1),
            entry["share"] / len(calibrations),
        )
        shares[place] += share
        confidence_sums[place] += share * entry["confidence"]
        correct_sums[place] += share * entry["accuracy"]
    return _summary(
        shares,
        confidence_sums,
        correct_sums,
        float(np.mean([each["brier"] for each in calibrations])),
    )
