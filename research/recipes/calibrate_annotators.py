"""Calibrate the shipped annotators: python -m research.recipes.calibrate_annotators [NAME...]

For each type of relation, the temperature maximizes the likelihood of the validation documents of
the free genres. The threshold maximizes the F1 on the validation documents of all genres, most of
which are not among the training genres.
"""

import sys
from dataclasses import asdict, replace

import numpy as np
from scipy.optimize import minimize_scalar

from dance_plugins.annotation.scoring import MEASURES, RelationScores
from dance_plugins.corpora.standoff import EXPLICIT, IMPLICIT, AnnotatedText, read_annotated
from dance_plugins.errors import DanceError
from dance_plugins.evaluation.calibration import calibration
from dance_plugins.inference.exported import ExportedRelations, shipped_export
from dance_plugins.relations.decoding import Decision, RelationModel, Scores, decode
from dance_plugins.relations.features import Features
from dance_plugins.relations.passages import Passage, read_passages
from dance_plugins.relations.targets import gold_by_candidate, make_targets
from dance_plugins.text.plain import read_plain
from research.recipes.ship import store_calibration

_THRESHOLDS = [round(0.05 * step, 2) for step in range(4, 17)]
_Scored = list[tuple[AnnotatedText, list[tuple[Passage, Features, Scores]]]]


def _scored(model: RelationModel, data_path: str) -> _Scored:
    scored: _Scored = []
    for document in read_annotated(data_path):
        passages = list(read_passages(read_plain(document.text)))
        both = zip(passages, model.extractor.extract(passages), strict=True)
        scored.append((document, [(p, f, model.scores(f)) for p, f in both if f.connectives]))
    return scored


def _candidates(scored: _Scored, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """The logits of the candidates of one type, and which of the answers are right."""
    logits, right = [], []
    for document, passages in scored:
        for _, features, scores in passages:
            rows = [(span is not None) == (kind == EXPLICIT) for span in features.connectives]
            gold = make_targets(features, gold_by_candidate(features, document.relations))
            logits.append(scores.senses[rows])
            right.append(gold["senses"][rows])
    return np.concatenate(logits), np.concatenate(right)


def _temperature(logits: np.ndarray, right: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        return -np.log((Decision(temperature).probabilities(logits) * right).sum(axis=1)).mean()

    return round(float(minimize_scalar(loss, bounds=(0.5, 5)).x), 3)


def _calibration_error(logits: np.ndarray, right: np.ndarray, decision: Decision) -> float:
    """Return the calibration error of the relations that reach the threshold."""
    probabilities = decision.probabilities(logits)
    kept = 1 - probabilities[:, -1] >= decision.threshold
    senses, right = (
        probabilities[kept] * (np.arange(logits.shape[1]) < logits.shape[1] - 1),
        right[kept],
    )
    gold = ((senses + 1) * right).argmax(axis=1)
    return calibration(senses, gold, np.ones(len(gold)))["error"]


def _mean_f1(scored: _Scored, kind: str, decision: Decision) -> float:
    scores = RelationScores()
    for document, passages in scored:
        scores.add(document, [r for each in passages for r in decode(*each, {kind: decision})])
    results = scores.results()
    return float(np.mean([results[name]["f1"] for name, m in MEASURES.items() if m.type == kind]))


def calibrate(name: str) -> None:
    model = ExportedRelations(shipped_export(name), name)
    free, other = (_scored(model, f"gdtb_{genres}/validation") for genres in ("free", "other"))
    decisions = {}
    for kind in (EXPLICIT, IMPLICIT):
        fitted = Decision(_temperature(*_candidates(free, kind)))
        f1 = {t: _mean_f1(free + other, kind, replace(fitted, threshold=t)) for t in _THRESHOLDS}
        decisions[kind] = decision = replace(fitted, threshold=max(f1, key=f1.__getitem__))
        error = _calibration_error(*_candidates(other, kind), decision)
        print(f"{name}, {kind}: {decision}; calibration error on the other genres {error:.1%}")
    store_calibration(name, {kind: asdict(decision) for kind, decision in decisions.items()})


if __name__ == "__main__":
    try:
        for each in sys.argv[1:] or ("annotator", "annotator_fast"):
            calibrate(each)
    except DanceError as error:
        sys.exit(f"error: {error}")
