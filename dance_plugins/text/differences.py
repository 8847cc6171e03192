"""The differences between two versions of a text, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from typing import NamedTuple

_LINE, _TOKEN = re.compile(r"[^\n]*\n|[^\n]+"), re.compile(r"\w+|\W")
# Matching takes quadratic time. Above this limit, the whole span is treated as replaced.
_MAX_COMPARISONS = 10_000_000


class Difference(NamedTuple):
    """Replaces the characters from `start` up to `end` of the old version with `text`."""

    start: int
    end: int
    text: str


def differences(old: str, new: str) -> Iterator[Difference]:
    """Yield the differences in text order. Lines are aligned first, and then their words."""
    for start, end, lines in _replaced(_LINE.findall(old), _LINE.findall(new)):
        olds, news = _LINE.findall(old[start:end]), _LINE.findall(lines)
        pairs = (
            zip(olds, news, strict=True) if len(olds) == len(news) else [(old[start:end], lines)]
        )
        for before, after in pairs:
            for each in _replaced(_TOKEN.findall(before), _TOKEN.findall(after)):
                yield Difference(start + each.start, start + each.end, each.text)
            start += len(before)


def _replaced(old: Sequence[str], new: Sequence[str]) -> Iterator[Difference]:
    offsets, head = [0, *accumulate(map(len, old))], _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MAX_COMPARISONS:
        yield Difference(offsets[head], offsets[head + len(old)], "".join(new))
        return
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind != "equal":
            yield Difference(offsets[head + a], offsets[head + b], "".join(new[c:d]))


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
