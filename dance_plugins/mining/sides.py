"""Checks and clean-up that the two sides of every pair go through."""

import re

from dance_plugins.syntax.text import normalize_clause

EMPHASIS = re.compile(r"(?<![^\W_])_+|_+(?![^\W_])")

# What a dropped template leaves behind: it held a formula, a measure, or a name in another script.
_BROKEN_PUNCTUATION = re.compile(
    r"""[ (][,;:)%]|\ \.(?![\w.])|[(,;]\.(?!\.)|,,|\([ /]|""|\ "\ |\ 's\b
    |formula_\d|codice_\d|\[\[|\]\]|\{\{|\}\}|</?[a-z]+[ />]|&[a-z]+;|\|""",
    re.VERBOSE,
)
_SIZE = "(?:long|wide|tall|high|deep|thick)"
_DIRECTION = "(?:(?:north|south)(?:-?(?:east|west))?|east|west)"
_MISSING_WORDS = re.compile(
    " (?:"
    + "|".join(
        [
            rf"(?:about|approximately|roughly|nearly|around|over|to|of|is|and) {_SIZE}"
            r"(?:[.,;]| (?:and|by|with|in|at) )",
            rf"(?:about|approximately|roughly|some|around) (?:from|away|above|{_DIRECTION} of)\b",
            r"(?:about|approximately|roughly|around|averages|of|at|from|to|the|an) (?:of|per)\b",
            r"(?:about|over|is|to|measures) in (?:length|diameter|height|width|area|size)\b",
            r"(?:of|at|the|an|between|approximately) (?:and|or|in|is|was|to|with|for|on|above) ",
            r"(?:the|an|approximately|than)[.,;]",
            r"(?:pronounced|transcribed|known as) (?:\(|and |or |in )",
        ]
    )
    + ")"
)
_LETTER = re.compile(r"[^\W\d_]")


def has_hole(text: str) -> bool:
    """Whether extraction lost words from `text`, or left markup in it."""
    return bool("  " in text or _BROKEN_PUNCTUATION.search(text) or _MISSING_WORDS.search(text))


def clean_side(text: str) -> str | None:
    """Give a side its one form. None if it is one word, or its quotes or brackets are astray."""
    side = normalize_clause(EMPHASIS.sub("", text) if "_" in text else text)
    balanced = (
        not side.startswith(("(", "["))
        and side.count('"') % 2 == 0
        and side.count("(") == side.count(")")
        and side.count("[") == side.count("]")
    )
    return side if balanced and " " in side and _LETTER.search(side) else None
