"""Checks and clean-up that the two sides of every pair go through."""

import re

from dance_plugins.syntax.text import normalize_clause

_EMPHASIS = re.compile(r"(?<![^\W_])_+|_+(?![^\W_])")
# Marks that a dropped template leaves: a formula, a measure, a name in another script.
_BROKEN_PUNCTUATION = re.compile(
    r"""[ (][,;:)]|\ \.(?![\w.])|[(,;]\.(?!\.)|,,|\(\ |""|\ "\ |\ 's\b
    |formula_\d|codice_\d|\[\[|\]\]|\{\{|\}\}|</?[a-z]+[ />]|&[a-z]+;|\|""",
    re.VERBOSE,
)
_MISSING_WORDS = re.compile(
    r"""\ (?:(?:of|about|approximately|roughly|nearly|only|some|least|between|from|the|an?|is|was|are
            |to|and|by)
            \ (?:long|wide|tall|high|deep|thick)(?:[.,;]|\ (?:and|by|with|in|at)\ )
        |(?:approximately|roughly|averages|averaging|than)\ (?:of|from|per|away|above|north|south
            |east|west|(?:north|south)-?(?:east|west))\b
        |(?:about|around|some)\ (?:from|per|away|(?:north|south)-?(?:east|west)?\ of|(?:ea|we)st\ of)\b
        |(?:of|the|an|at|from|between|about|to|approximately)\ (?:of|per|in\ (?:length|diameter
            |height|width|area|size))\b
        |(?:the|an|between|approximately)\ (?:and|or|in|is|was|to|at|with|for)\ 
        |(?:area|length|height|depth|width|elevation|altitude|distance|speeds?|diameter|temperatures?
            |total|weight|range|maximum|average|mass|radius)\ of\ (?:and|or|in|at|with|on|to|for|was|is
            |above|from)\ 
        |(?:the|an|approximately|than|between)[.,;]\ )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")


def has_hole(text: str) -> bool:
    """Whether extraction lost words from `text`, or left markup in it."""
    return bool("  " in text or _BROKEN_PUNCTUATION.search(text) or _MISSING_WORDS.search(text))


def clean_side(text: str) -> str | None:
    """Give a side its one form. None if it has one word, or an open quotation or bracket."""
    side = normalize_clause(_EMPHASIS.sub("", text) if "_" in text else text)
    balanced = (
        side.count('"') % 2 == 0
        and side.count("(") == side.count(")")
        and side.count("[") == side.count("]")
    )
    return side if balanced and " " in side and _LETTER.search(side) else None
