"""From the lines of plain text to its paragraphs, hard-wrapped or not."""

import re
import statistics
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, takewhile

from dance_plugins.mining.segmentation import sentence_spans

MAX_PARAGRAPH_CHARACTERS = 100_000
_SAMPLED_CHARACTERS = 100_000

_GUTENBERG_START = re.compile(
    r"\s*(?:\*{3}\s*START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*?\s*THE SMALL PRINT)", re.I
)
_GUTENBERG_END = re.compile(r"\s*(?:\*{3}\s*)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I)
_ENDS_SENTENCE = re.compile(r"""[.!?…][\s_"'”’)\]]*$""")
_BROKEN_AT_HYPHEN = re.compile(r"(?<=\w-)[ \t]*\n\s*(?!(?:and|or|to)\b)(?=\w)")


def read_paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Give each paragraph on one line, without Project Gutenberg's header and footer.

    Lines keep their line breaks. A very long line may come in pieces, with a break on the last.
    """
    lines = iter(lines)
    sample = _take_sample(lines)
    header = max((n for n, line in enumerate(sample, 1) if _GUTENBERG_START.match(line)), default=0)
    body = takewhile(lambda line: not _GUTENBERG_END.match(line), chain(sample[header:], lines))
    width = _wrap_width(
        list(takewhile(lambda line: not _GUTENBERG_END.match(line), sample[header:]))
    )

    text = previous = ""
    for line in body:
        if previous.endswith("\n") and not _continues(previous, line, width):
            yield from _unwrap(text)
            text = ""
        text += line
        previous = line
        while len(text) > MAX_PARAGRAPH_CHARACTERS:
            cut = _last_sentence_start(text[:MAX_PARAGRAPH_CHARACTERS])
            yield from _unwrap(text[:cut])
            text = text[cut:]
    yield from _unwrap(text)


def _take_sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if size > _SAMPLED_CHARACTERS:
            break
    return sample


def _wrap_width(lines: list[str]) -> float | None:
    """The usual length of a full line, or None if each line is a paragraph."""
    breaks = [
        (line.rstrip(), following.lstrip())
        for line, following in pairwise(lines)
        if line.endswith("\n") and line.strip() and following.strip()
    ]
    inside_sentences = [
        len(line)
        for line, following in breaks
        if not _ENDS_SENTENCE.search(line[-8:]) and (following[0].islower() or len(line) > 40)
    ]
    if len(inside_sentences) <= 0.2 * len(breaks):
        return None
    return statistics.median(inside_sentences)


def _continues(previous: str, line: str, width: float | None) -> bool:
    if width is None or previous.isspace() or line.isspace():
        return False
    if line.lstrip()[0].islower():
        return True
    # With no blank lines, a paragraph shows by its indent, or by the short line before it.
    indented = line[0].isspace() and not previous[0].isspace()
    if indented and _ENDS_SENTENCE.search(previous.rstrip()[-8:]):
        return False
    return len(previous.rstrip()) + len(line.split(maxsplit=1)[0]) > 0.6 * width


def _last_sentence_start(text: str) -> int:
    return max(start for start, _ in sentence_spans(text)) or len(text)


def _unwrap(text: str) -> Iterator[str]:
    if "-\n" in text:
        text = _BROKEN_AT_HYPHEN.sub("", text)
    if paragraph := " ".join(text.split()):
        yield paragraph
