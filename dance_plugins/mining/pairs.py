"""What miners take and give."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from dance_plugins.text.collections import Paragraph


class MinedPair(NamedTuple):
    """A line of a corpus. It reads "first LABEL second"; `text` is as its author wrote it."""

    first: str
    second: str
    label: str
    source: str
    text: str
    # Offsets into `text`. With no connective the span is empty, at the start of `second`.
    connective_span: tuple[int, int]
    # What stands on either side of `text` in its paragraph, if that was asked for.
    before: str | None = None
    after: str | None = None


class LeftOut(StrEnum):
    """Why a candidate gave no pair. The values are keys in the manifest."""

    NO_TWO_CLAUSES = "no_two_clauses"
    INCOMPLETE = "incomplete"
    MODIFIED_CONNECTIVE = "modified_connective"
    OTHER_CONNECTIVE = "other_connective"
    QUESTION = "question"
    SPEECH_TAG = "speech_tag"
    NOT_SIMPLE = "not_simple"
    HOLE = "hole"
    TOO_LONG = "too_long"
    DUPLICATE = "duplicate"
    OVER_BALANCE = "over_balance"


class Miner(Protocol):
    """Travels to the workers, so it holds settings and no model."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Every label that it can give."""

    def describe(self) -> dict[str, object]:
        """All that decides which pairs it finds, for the manifest and for resuming."""

    def mine(self, paragraphs: Sequence[Paragraph]) -> Iterator[MinedPair | LeftOut]:
        """Give each candidate's pair, or the reason that there is none."""
