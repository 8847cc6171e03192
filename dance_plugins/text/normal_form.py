"""Normalizes a clause before it is passed to a parser or a model."""

import re
import unicodedata

from dance_plugins.errors import DanceError

MAX_CLAUSE_CHARACTERS = 5_000

_PLAIN_FORMS = str.maketrans(
    {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "…": "..."}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff")
    | dict.fromkeys(map(chr, range(0x20)), " ")
)
_EDGE_MARKS = " .,;:!?-–—"
# Sentence-final punctuation in other scripts, after which no "." is added.
OTHER_STOPS = tuple("。｡．！？।॥۔؟։።")
SURROGATE = re.compile("[\ud800-\udfff]")
# Words such as "dBm" and "iPhone" keep their casing at the start of a sentence.
_INNER_CAPITAL = re.compile(r"[^\W\d_]{1,3}[A-Z]")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")


def check_clause(text: str) -> None:
    """Raise a `DanceError` if `text` is empty, too long, or not valid Unicode."""
    if len(text) > MAX_CLAUSE_CHARACTERS:
        raise DanceError(
            f"the clause has {len(text):,} characters; the limit is {MAX_CLAUSE_CHARACTERS:,}"
        )
    if not (text[:1].isalnum() or text.translate(_PLAIN_FORMS).strip()):
        raise DanceError("the clause is empty")
    if SURROGATE.search(text):
        raise DanceError("the clause holds half of a Unicode surrogate pair")


def count_tokens(text: str) -> int:
    """Estimate a parser's token count by counting words, punctuation marks and emoji."""
    return len(_TOKEN.findall(text))


def plain_form(text: str) -> str:
    """Collapse whitespace, straighten quotation marks, and remove invisible characters."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS)).split())


def normalize_clause(text: str) -> str:
    """Give a clause single spaces, straight quotes, a capital first letter and a full stop.

    Casing and punctuation at the edges show where a clause was cut from its sentence, and so
    give the connective away. Normalizing twice changes nothing.
    """
    core = plain = plain_form(text)
    while core != (trimmed := _trim_edges(core)):
        core = trimmed
    if not core:  # Nothing but punctuation.
        return plain
    start = 1 if core[0] in "\"'([" else 0
    stop = "" if core.endswith(OTHER_STOPS) else "."
    if _INNER_CAPITAL.match(core, start):
        return core + stop
    return f"{core[:start]}{core[start : start + 1].upper()}{core[start + 1 :]}{stop}"


def _trim_edges(text: str) -> str:
    """Remove one layer of edge punctuation, and quotes that enclose the text or are unmatched."""
    text = text.strip(_EDGE_MARKS)
    for quote in "\"'":
        opens, closes = text.startswith(quote), text.endswith(quote)
        if not (opens or closes):
            continue
        count = _APOSTROPHE.sub("", text).count(quote)
        if opens and closes and count == 2:
            return text[1:-1]
        if count % 2:
            return text[1:] if opens else text[:-1]
        if closes and (inner := text[:-1].rstrip(_EDGE_MARKS)) != text[:-1]:
            return inner + quote  # He said "no."
    return text
