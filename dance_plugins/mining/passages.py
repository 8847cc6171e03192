"""Splits a sentence into passages that can be parsed separately.

The parser is more accurate on short text, and speech tags and emphasis marks mislead it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dance_plugins.mining.cleaning import EMPHASIS

_HIDDEN = "\0"
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
# In `"Come," she said, "and look."`, this matches `," she said` and the next opening quote.
_TAG_AFTER_SPEECH = re.compile(
    r"""(?P<tag>(?:,|(?<=[;!?—-]))_?["']\s.*?)(?:[,;:—-]\s*(?P<quote>["'])(?=\w)|$)"""
)
_TAG_BEFORE_SPEECH = re.compile(r"""[^"']+?(?:'\w[^"']*?)*[,:—-]\s*["'](?=_?[A-Z])""")
_OPENING_QUOTE = re.compile(r"""(?<=\w\s)["']\w""")
_OUTER_QUOTES = re.compile(r"""^["']+(?!\w[^"]*\w["']\s)|(?<=[.!?—-])["']+$""")
_BREAK = re.compile(r"[;:!?]\s+")


class Passage(NamedTuple):
    text: str
    # The offset of each character of `text` in the original sentence.
    offsets: list[int]


def split_passages(sentence: str, joins_at: Callable[[str, int], bool]) -> Iterator[Passage]:
    """Split a sentence at semicolons and colons, and remove the narration around direct speech.

    The sentence is not split where `joins_at(text, offset)` finds a connective that may join the
    two parts.
    """
    masked = _hide_narration(sentence.translate(_STRAIGHT_QUOTES))
    masked = _OUTER_QUOTES.sub(_hide, EMPHASIS.sub(_hide, masked))
    offsets = [offset for offset, character in enumerate(masked) if character != _HIDDEN]
    plain = masked.replace(_HIDDEN, "")
    start = 0
    for gap in _BREAK.finditer(plain):
        if not joins_at(plain, gap.end()):
            yield Passage(plain[start : gap.start() + 1], offsets[start : gap.start() + 1])
            start = gap.end()
    yield Passage(plain[start:], offsets[start:])


def _hide(match: re.Match[str]) -> str:
    return _HIDDEN * len(match[0])


def _hide_narration(sentence: str) -> str:
    if tag := _TAG_BEFORE_SPEECH.match(sentence):
        sentence = _hide(tag) + sentence[tag.end() :]
    characters = list(sentence)
    for tag in _TAG_AFTER_SPEECH.finditer(sentence):
        # A quotation that opens in mid-clause is a name or a phrase, not speech.
        if _OPENING_QUOTE.search(sentence, 0, tag.start()):
            break
        characters[tag.start() : tag.end("tag")] = _HIDDEN * len(tag["tag"])
        if tag["quote"]:
            characters[tag.start("quote")] = _HIDDEN
    return "".join(characters)
