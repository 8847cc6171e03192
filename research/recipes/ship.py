"""Calibrate the adviser and put all models into the package: python -m research.recipes.ship"""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from dance_plugins.advice.lexicon import LEXICONS
from dance_plugins.advice.loading import CALIBRATION_FILE, CALIBRATION_FORMAT
from dance_plugins.errors import DanceError
from dance_plugins.evaluation.calibration import calibration
from dance_plugins.experiments.runs import RunFolder
from dance_plugins.inference.scorer import Calibration
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.storage.versioned import write_stored
from dance_plugins.storage.writing import atomic_path

RUNS = {
    "dance_ga": RunFolder(Path("runs/papers/novels5/dance_ga/seed-13")),
    **{u: RunFolder(Path(f"runs/advice/advice_{u}/transformer/seed-13")) for u in LEXICONS},
}


def _arrays(rows: Sequence[dict[str, Any]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    labels = list(rows[0]["probabilities"])
    probabilities = np.array([[row["probabilities"][label] for label in labels] for row in rows])
    return labels, probabilities, np.array([labels.index(row["gold"]) for row in rows])


def fit_calibration(rows: Sequence[dict[str, Any]]) -> Calibration:
    """One temperature, and a bias for each label.

    A rare label has too few pairs to fit a bias, so each is drawn towards the one that makes the
    label's mean probability equal to its share.
    """
    labels, probabilities, gold = _arrays(rows)
    logs = np.log(np.maximum(probabilities, 1e-30))
    prior = np.log((np.bincount(gold, minlength=len(labels)) + 0.5) / probabilities.sum(axis=0))

    def loss(x: np.ndarray) -> float:
        likelihood = log_softmax(logs / np.exp(x[0]) + x[1:], axis=1)[np.arange(len(gold)), gold]
        return float(np.square(x[1:] - prior).sum() / 2 - likelihood.sum())

    best = minimize(loss, np.array([0, *prior]), method="L-BFGS-B").x
    biases = dict(zip(labels, best[1:].round(4).tolist(), strict=True))
    return Calibration(round(float(np.exp(best[0])), 4), biases)


def _describe(rows: Sequence[dict[str, Any]]) -> str:
    _, probabilities, gold = _arrays(rows)
    error = calibration(probabilities, gold, np.ones(len(gold)))["error"]
    return f"calibration error {error:.1%}, accuracy {(probabilities.argmax(1) == gold).mean():.1%}"


def main() -> None:
    fitted = {unit: fit_calibration(RUNS[unit].read_predictions("validation")) for unit in LEXICONS}
    for name, run in RUNS.items():
        with atomic_path(pretrained_archive(name)) as scratch:
            shutil.copyfile(run.archive, scratch)
    write_stored(CALIBRATION_FILE, *CALIBRATION_FORMAT, {u: asdict(c) for u, c in fitted.items()})
    for unit, fit in fitted.items():
        if RUNS[unit].predictions("test").exists():
            rows = RUNS[unit].read_predictions("test")
            after = [row | {"probabilities": fit.apply(row["probabilities"])} for row in rows]
            print(f"{unit}, test: {_describe(rows)}; calibrated: {_describe(after)}")


if __name__ == "__main__":
    try:
        main()
    except (DanceError, OSError) as error:
        sys.exit(f"error: {error}")
