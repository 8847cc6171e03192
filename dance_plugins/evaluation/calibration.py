"""How far a model's probabilities can be taken at their word."""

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
    return {
        "error": float(abs(said - hit).sum()),
        "brier": float(weights @ np.square(probabilities - truth).sum(axis=1)),
        "bins": [
            {"share": share, "confidence": confidence / share, "accuracy": accuracy / share}
            for share, confidence, accuracy in np.stack([shares, said, hit], axis=1).tolist()
            if share > 0
        ],
    }
