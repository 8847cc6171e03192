"""What a format's reader gives: the text, and which stretches of it are what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class Document:
    text: str
    blocks: Sequence[Block]
