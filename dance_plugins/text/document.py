"""What a format's reader gives: the text, and which stretches of it are what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from dance_plugins.errors import DanceError

Stretch = tuple[int, int]

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass
class Block:
    """A paragraph, or another part of a document. Offsets are into the document's text."""

    start: int
    end: int
    left_alone_as: str | None = None
    """What it is if it is no prose, such as "headings"."""
    hidden: list[Stretch] = field(default_factory=list)
    """Markup, which a reader does not see."""
    protected: list[Stretch] = field(default_factory=list)
    """Links, code and the like, which a reader sees and no edit may touch."""
    shown_as: list[tuple[int, int, str]] = field(default_factory=list)
    """Stretches that stand for other text, as an entity does."""

    def moved(self, by: int) -> "Block":
        """The same block, in a text that has `by` more characters before it."""
        hidden, protected = (
            [(a + by, b + by) for a, b in s] for s in (self.hidden, self.protected)
        )
        shown_as = [(a + by, b + by, text) for a, b, text in self.shown_as]
        return Block(
            self.start + by, self.end + by, self.left_alone_as, hidden, protected, shown_as
        )


@dataclass(frozen=True)
class Document:
    text: str
    blocks: Sequence[Block]
    skipped_words: Counter[str] = field(default_factory=Counter, kw_only=True)
    """Words that lie inside a paragraph but are no part of it, such as LaTeX footnotes, by kind."""
    has_markup: bool = field(default=False, kw_only=True)
    """Whether `text` is source that is hard to read as it is, such as HTML."""

    def readable(self, excerpt: str) -> str:
        """An excerpt of `text` in the form in which it is shown to the writer."""
        return excerpt


class DocumentBuilder:
    """Builds the text of a format that has none of its own, with one line for each paragraph."""

    def __init__(self, max_characters: int | None = None) -> None:
        self.parts: list[str] = []
        self.blocks: list[Block] = []
        self.size = 0
        self._max_characters = max_characters

    def add(self, text: str) -> Stretch:
        """Append text, and return its offsets."""
        self.parts.append(text)
        self.size += len(text)
        check_size(self.size, self._max_characters)
        return self.size - len(text), self.size


class TooLargeError(DanceError):
    """A document's text is past the limit that its caller set."""


def check_size(size: int, max_characters: int | None) -> None:
    if max_characters is not None and size > max_characters:
        raise TooLargeError(f"its text has over {max_characters:,} characters")
