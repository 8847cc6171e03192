"""Calibrate the adviser's connective models: python -m research.recipes.calibrate_links"""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from dance_plugins.advice.lexicon import CLAUSES, SENTENCES
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.discourse.inventory import CONNECTIVES
from dance_plugins.errors import DanceError
from dance_plugins.evaluation.calibration import calibration
from dance_plugins.inference.exported import ExportedHead, shipped_export
from dance_plugins.inference.scorer import Calibration, Model
from research.recipes.documents import GENRES, paragraphs, sites_of
from research.recipes.ship import store_calibration

# The sites of running text that each model is calibrated on, from Wikipedia and from the novels.
_SITES = {CLAUSES: (450, 250), SENTENCES: (600, 200)}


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


def _scored_sites(unit: str, model: Model) -> list[dict[str, Any]]:
    """Validation text as the adviser reads it, so the labels have their natural shares."""
    rows = []
    for genre, count in zip(GENRES, _SITES[unit], strict=True):
        found = (site for each in paragraphs(genre)["validation"] for site in sites_of(each.text))
        for site in islice((site for site in found if site.unit == unit), count):
            gold = (
                CONNECTIVES[site.observed].stand_in(model.labels)
                if site.observed
                else NO_CONNECTIVE
            )
            rows.append({"gold": gold, "probabilities": model.probabilities(site.pair)})
    return rows


def main() -> None:
    for unit in _SITES:
        rows = _scored_sites(unit, ExportedHead(shipped_export(unit), unit))
        fit = fit_calibration(rows)
        after = [row | {"probabilities": fit.apply(row["probabilities"])} for row in rows]
        print(f"{unit}, validation: {_describe(rows)}; calibrated: {_describe(after)}")
        store_calibration(unit, asdict(fit))


if __name__ == "__main__":
    try:
        main()
    except (DanceError, OSError) as error:
        sys.exit(f"error: {error}")
