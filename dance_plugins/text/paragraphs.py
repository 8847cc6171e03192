"""Which stretches of a text are paragraphs of prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt
from more_itertools import split_when

from dance_plugins.text.prose import Stretch
from dance_plugins.text.wrapping import continues, ends_sentence, wrap_width

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"---\s*?[\r\n][\w-]+:.{0,5000}?[\r\n](?:---|\.\.\.)(?![^\r\n])", re.S)
_BULLET = re.compile(r"(?:[\s\ufeff]*(?:[-+*•]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\] )?)*")


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    protected: Sequence[Stretch] = ()


def find_paragraphs(text: str, markdown: bool) -> Iterator[Block]:
    """Markdown's headings, fences, quotes and tables are left out of plain text too.

    What differs is that in plain text an indent is no code, and a line can be a paragraph.
    """
    written = LINE.findall(text)
    starts = [0, *accumulate(map(len, written))]
    lines = [line.rstrip("\r\n").removeprefix("\ufeff") + "\n" for line in written]
    if front_matter := _FRONT_MATTER.match(text):
        count = bisect_right(starts, front_matter.end())
        lines[:count] = ["\n"] * count
    width = wrap_width(lines)

    def parts(line: int, following: int) -> bool:
        runs_on = not ends_sentence(lines[line]) and lines[following].lstrip()[:1].islower()
        return not (markdown or runs_on or continues(lines[line], lines[following], width))

    for block in _blocks("".join(lines), markdown):
        for numbers in split_when(block, parts):
            start, end = starts[numbers[0]], starts[numbers[-1] + 1]
            bullet = _BULLET.match(text, start, end)
            yield Block(bullet.end() if bullet else start, end)


def _blocks(text: str, markdown: bool) -> Iterator[range]:
    """The line numbers of each Markdown paragraph that is not quoted."""
    parser = MarkdownIt().enable("table").disable(["inline"] if markdown else ["inline", "code"])
    quoted = 0
    for token in parser.parse(text):
        quoted += token.nesting * (token.tag == "blockquote")
        if token.type == "paragraph_open" and token.map and not quoted:
            yield range(*token.map)
