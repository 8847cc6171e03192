"""What a rule returns, and the levels of eagerness."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from dance_plugins.advice.results import Edit
from dance_plugins.corpora.pair import NO_CONNECTIVE

if TYPE_CHECKING:
    from dance_plugins.text.document import Stretch
    from dance_plugins.text.essay import Sentence

LEVELS = CAUTIOUS, NORMAL, EAGER = ("cautious", "normal", "eager")
SURENESS = dict(zip(LEVELS, ("very likely", "likely", "possible"), strict=True))
"""Maps each level of eagerness to the confidence of the advice that it adds."""


MOST_SUGGESTIONS = 3
ERROR, COMMAS, STYLE = "error", "commas", "style"
"""The categories of advice."""


def reaches(eagerness: str, level: str) -> bool:
    return LEVELS.index(eagerness) >= LEVELS.index(level)


class Choice(NamedTuple):
    """One way to repair a fault."""

    title: str
    edit: Edit
    connective: str = NO_CONNECTIVE
    probability: float = 1.0
    weight: float = 1.0
    """How much the rule prefers it. Choices of the same weight and safety keep their order."""
    judged_as: Edit | None = None
    """Another choice's edit that is exactly as safe, such as a full stop for a semicolon."""


@dataclass(frozen=True)
class Finding:
    span: Stretch
    sentence: Sentence
    message: str
    choices: Sequence[Choice]
    """The proposed repairs."""
    level: str = CAUTIOUS
    """The lowest eagerness at which the rule is sure enough."""
    kind: str = "replace"
    links_back: bool = False
    """Whether the finding concerns the link to the previous sentence."""
    questioned: str | None = None
    """The inventory's label for a connective that the model doubts."""
    covers: Stretch | None = None
    """A stretch that this fault makes hard to judge, so that later rules leave it alone."""
    evidence: tuple[str, float] | None = None
    """For a fault that the tagger found, the name of its threshold and its probability."""
    is_risky: bool = False
    """Whether a repair breaks the sentence if the tagger is wrong, so that it must be surer."""

    def reach(self) -> Stretch:
        """Return the smallest stretch that contains the fault and all of its edits."""
        edits = (at for choice in self.choices for at in (choice.edit.start, choice.edit.end))
        edges = [*self.span, *edits, *(self.covers or ())]
        return min(edges), max(edges)
