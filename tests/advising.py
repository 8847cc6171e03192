"""Advisors whose opinion a test chooses."""

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import find_sites
from dance_plugins.advice.lexicon import LABELS
from dance_plugins.inference.scorer import Scorer
from dance_plugins.text.essay import Essay


class SureModel:
    """Gives nearly all probability to the label that `choose(first, second)` names."""

    def __init__(self, unit, choose):
        self.labels, self._choose = [*LABELS[unit], "none"], choose

    def probabilities(self, pair):
        return dict.fromkeys(self.labels, 1e-6) | {self._choose(pair.first, pair.second): 1}


def sure_advisor(clauses="but", sentences="none"):
    def scorer(unit, opinion):
        return Scorer(SureModel(unit, opinion if callable(opinion) else lambda *_: opinion))

    return Advisor(
        {"clauses": scorer("clauses", clauses), "sentences": scorer("sentences", sentences)}
    )


def sites(text, markdown=False):
    return list(find_sites(Essay.from_text(text, markdown)))


def revised(essay, advisor=None):
    """The essay's text with the first suggestion of each piece of advice accepted."""
    text = essay.text
    for advice in reversed((advisor or sure_advisor()).review(essay).advice):
        text = advice.suggestions[0].edit.apply(text)
    return text
