"""Normalization that is applied to both sides of every mined pair."""

import re

from dance_plugins.text.normal_form import normalize_clause

EMPHASIS = re.compile(r"(?<![^\W_])_+|_+(?![^\W_])")
_CLOSING_QUOTE = re.compile(r"'(?!\w)")
_LETTER = re.compile(r"[^\W\d_]")


def clean_side(text: str) -> str | None:
    """Normalize a side. Return None if it is one word or has unbalanced quotes or brackets."""
    side = normalize_clause(EMPHASIS.sub("", text) if "_" in text else text)
    balanced = (
        not side.startswith(("(", "["))
        and side.count('"') % 2 == 0
        and not (side.startswith("'") and not _CLOSING_QUOTE.search(side, 1))
        and side.count("(") == side.count(")")
        and side.count("[") == side.count("]")
    )
    return side if balanced and " " in side and _LETTER.search(side) else None
