"""Advisors whose opinion a test chooses."""

from types import SimpleNamespace

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import find_sites
from dance_plugins.advice.lexicon import LEXICONS
from dance_plugins.inference.scorer import Scorer
from dance_plugins.text.essay import Essay


class SurePredictor:
    """Gives nearly all probability to the label that `choose(first, second)` names."""

    def __init__(self, unit, choose):
        labels = [*dict.fromkeys(LEXICONS[unit].stand_ins.values()), "none"]
        self._model, self._choose = SimpleNamespace(labels=labels), choose

    def predict_batch_json(self, inputs):
        return [
            {"probabilities": dict.fromkeys(self._model.labels, 1e-6) | {self._choose(**row): 1}}
            for row in inputs
        ]


def sure_advisor(clauses="but", sentences="none"):
    def scorer(unit, opinion):
        return Scorer(SurePredictor(unit, opinion if callable(opinion) else lambda **_: opinion))

    return Advisor(
        {"clauses": scorer("clauses", clauses), "sentences": scorer("sentences", sentences)}
    )


def sites(text, markdown=False):
    return [site for batch, _ in find_sites(Essay.from_text(text, markdown)) for site in batch]
