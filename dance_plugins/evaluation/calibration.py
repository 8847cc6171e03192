"""How far a model's probabilities can be taken at their word."""

from collections.abc import Sequence
from typing import Any

import numpy as np

BINS = 10


def calibration(probabilities: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    """Score (pairs, labels) probabilities.

    `error` is the expected calibration error: the mean gap between the first choice's probability
    and how often it is right, over ten bins of equal width.
    """
    weights = weights / weights.sum()
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == gold
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    shares, said, hit = (np.bincount(bins, weights * x, BINS) for x in (1, confidence, right))
    truth = np.eye(probabilities.shape[1])[gold]
    return _summary(
        shares, said, hit, float(weights @ np.square(probabilities - truth).sum(axis=1))
    )


def _summary(shares: np.ndarray, said: np.ndarray, hit: np.ndarray, brier: float) -> dict[str, Any]:
    return {
        "error": float(abs(said - hit).sum()),
        "brier": brier,
        "bins": [
            {"share": share, "confidence": confidence / share, "accuracy": accuracy / share}
            for share, confidence, accuracy in np.stack([shares, said, hit], axis=1).tolist()
            if share > 0
        ],
    }


def pool(calibrations: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The calibration of several runs' predictions taken together."""
    shares, said, hit = np.zeros((3, BINS))
    for entry in (entry for each in calibrations for entry in each["bins"]):
        place, share = (
            min(int(entry["confidence"] * BINS), BINS - 1),
            entry["share"] / len(calibrations),
        )
        shares[place] += share
        said[place] += share * entry["confidence"]
        hit[place] += share * entry["accuracy"]
    return _summary(shares, said, hit, float(np.mean([each["brier"] for each in calibrations])))
