"""The model that decides whether a connective is wrong. It is a logistic regression."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from dance_plugins.advice.lexicon import MEANINGS

# Beyond these, neither model's score says more.
_ODDS, _DOUBT = (1e-3, 1e4), (0.01, 0.995)


class Evidence(NamedTuple):
    unit: str
    odds: float
    """The connective model's odds of the best other relation against the writer's."""
    doubt: float
    """The tagger's probability that the connective was swapped."""
    has_odd_comma: bool
    """Whether the comma before the connective is unusual for it, and usual for the other one."""
    written: str
    expected: str
    """The writer's relation, and the best other one."""

    def features(self) -> dict[str, float]:
        odds, doubt = (
            min(max(v, low), high) for v, (low, high) in ((self.odds, _ODDS), (self.doubt, _DOUBT))
        )
        return {
            self.unit: 1,
            f"{self.unit} odds": math.log(odds),
            f"{self.unit} doubt": math.log(doubt / (1 - doubt)),
            "odd comma": self.has_odd_comma,
            f"{self.written} for {self.expected}": 1,
        }


@dataclass(frozen=True)
class Decision:
    weights: Mapping[str, float]

    def log_odds(self, evidence: Evidence) -> float:
        return sum(self.weights.get(name, 0) * value for name, value in evidence.features().items())

    def highest(self, unit: str, doubt: float, written: str) -> float:
        """Return the highest log-odds that any answer of the connective model could give."""
        return max(
            self.log_odds(Evidence(unit, _ODDS[1], doubt, has_odd_comma, written, expected))
            for expected in MEANINGS
            for has_odd_comma in (False, True)
        )
