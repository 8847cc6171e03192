"""What the advisor returns. Offsets count the characters of the text that it was given."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

ADVICE_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Edit:
    """Put `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def apply(self, essay: str) -> str:
        return essay[: self.start] + self.text + essay[self.end :]


@dataclass(frozen=True)
class Suggestion:
    connective: str
    """In lower case, or `none` for no connective."""
    relation: str | None
    probability: float
    rewrite: str
    """The whole sentence, with the edit made."""
    edit: Edit


@dataclass(frozen=True)
class Advice:
    kind: str
    """`replace`, `insert` or `remove`."""
    start: int
    end: int
    """The observed connective's place. For an insert, both are the start of the sentence."""
    line: int
    column: int
    observed: str | None
    suggestions: list[Suggestion]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"format_version": ADVICE_FORMAT_VERSION}


@dataclass
class Review:
    advice: list[Advice] = field(default_factory=list)
    used: Counter[str] = field(default_factory=Counter)
    """The connectives that were judged."""
    notes: list[str] = field(default_factory=list)
    """The prose that could not be judged, each with its line."""


@dataclass(frozen=True)
class Link:
    connective: str
    relation: str
    probability: float
    rewrite: str
    """Both sentences, linked."""


@dataclass(frozen=True)
class Joining:
    needs_link: bool
    links: list[Link]
    """The best ways to link the sentences, each of another relation, needed or not."""
