"""Detects holes: places where text extraction dropped a template.

Typical examples are formulas, measurements and names in another script.
"""

import re
from itertools import pairwise, product

_BROKEN_PUNCTUATION = re.compile(
    r"""[ (][ ,;:)%]|\ \.(?![\w.])|[(,;]\.(?!\.)|,,|\(/|[$£€]\ (?!\d)|""|\ "\ |\ 's\b
    |formula_\d|codice_\d|\[\[|\]\]|\{\{|\}\}|</?[a-z]+[ />]|&[a-z]+;|\|""",
    re.VERBOSE,
)

_SIZES = "long wide tall high deep thick"
_DIRECTIONS = "north south east west northeast northwest southeast southwest"
# If a word of a key directly precedes a word of its value, text between them is almost always
# missing. Rejecting a few valid sentences costs less than keeping these holes.
_NEVER_ADJACENT = {
    "about approximately roughly nearly around averages averaging exceeds measures weighs": (
        f"of from per away across above below and or in at with on for {_SIZES} {_DIRECTIONS}"
    ),
    "of at from by between within": "of per and or in is are was were to with for on by above",
    "the an": "of per and or in is are was were to with for on by at as from has can",
    "to": "of per and or with for on at from long wide tall thick",
    "with for": "of per is are was were for to on at",
    "than least": "of then and or per away",
    "least": "for in to on",
    "measuring weighing spanning covering reaching": "in at and or from across",
    "over only some": "per away across",
    "is are was were be": "and or per",
    "were": "of",
    "Let let": "and be denote",
    "If if where Where when When then since Since": "is are and denotes has",
    "as": "and or is",
    "that": "and",
    "pronounced transcribed spelled": "and or in",
}
_GAPS = frozenset(
    gap for left, right in _NEVER_ADJACENT.items() for gap in product(left.split(), right.split())
)
_GAP_IN_PHRASE = re.compile(
    r"""\ (?:(?:the|an|approximately|than|between)[.,;]|(?:pronounced|as)\ \(
    |(?:about|approximately|over|to|is|and)\ (?:long|wide|tall|high|deep|thick)(?:[.,;]|\ and\ )
    |(?:over|is|to)\ in\ (?:length|diameter|height|width|area|size)\b)""",
    re.VERBOSE,
)


def has_hole(sentence: str, extracted: bool) -> bool:
    """Whether `sentence` is missing words or contains leftover markup.

    Punctuation is always checked. Word sequences are checked only if `extracted` is true.
    """
    if _BROKEN_PUNCTUATION.search(sentence):
        return True
    return extracted and bool(
        not _GAPS.isdisjoint(pairwise(sentence.split())) or _GAP_IN_PHRASE.search(sentence)
    )
