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
    title: str = ""
    """What the choice is, for people: the connective, or "a full stop"."""


@dataclass(frozen=True)
class Advice:
    kind: str
    """`replace`, `insert` or `remove`."""
    start: int
    end: int
    """The place of the words or mark at fault. For an insert, both are the sentence's start."""
    line: int
    column: int
    observed: str | None
    suggestions: list[Suggestion]
    rule: str = ""
    message: str = ""
    sureness: str = ""
    """`very likely`, `likely` or `possible`."""
    sentence: str = ""
    """The text of which each `rewrite` is a new version."""
    previous: str | None = None
    """The sentence before, if the advice is about the link to it."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"format_version": ADVICE_FORMAT_VERSION}


@dataclass
class Review:
    advice: list[Advice] = field(default_factory=list)
    used: Counter[str] = field(default_factory=Counter)
    """Every connective of the essay."""
    questioned: Counter[str] = field(default_factory=Counter)
    """Those that the model would change or remove."""
    notes: list[str] = field(default_factory=list)
    """The prose that could not be judged, each with its line."""
    rules: list[str] = field(default_factory=list)
    """What was checked."""
    words_read: int = 0
    left_alone: Counter[str] = field(default_factory=Counter)
    """The other words, by what they are in."""
    mended: Counter[str] = field(default_factory=Counter)
    """The pieces of advice that have been accepted, by rule. A class's table counts them too."""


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
