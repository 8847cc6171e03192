"""How sure the models must be. `research/recipes/thresholds.py` fits the shipped values."""

from collections.abc import Mapping
from dataclasses import dataclass

from dance_plugins.advice.rule import LEVELS


@dataclass(frozen=True)
class Thresholds:
    scores: Mapping[str, Mapping[str, float]]
    """For each kind of score, its least value at each level that gives such advice at all."""

    def level(self, name: str, score: float) -> str | None:
        """The lowest eagerness at which `score` is high enough, if there is one."""
        least = self.scores[name]
        return next((level for level in LEVELS if level in least and score >= least[level]), None)

    def least(self, name: str, eagerness: str) -> float:
        """The least score that gives advice at `eagerness`."""
        allowed = LEVELS[: LEVELS.index(eagerness) + 1]
        return min(self.scores[name].get(level, float("inf")) for level in allowed)
