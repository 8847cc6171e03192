"""Finds quotations, distinguishing quotation marks from apostrophes and inch marks."""

import re
from collections.abc import Iterator

from dance_plugins.text.document import Stretch

_DOUBLE, _SINGLE = re.compile('["“”„«»]'), re.compile("['‘’]")
# Elisions such as "‘90s" and "'em" start with an apostrophe, whichever way it curls.
_ELISION = re.compile(
    r"(?:\d\d(?:['’]?s)?|em|tis|twas|twere|twill|til|till|cause|cos|cept|n|round|bout)(?![^\W_])",
    re.I,
)
_BEFORE_OPENING = "([{—–-/:“‘\"'"
_SENTENCE_END = re.compile(r"[.!?]\s")


def find_quotations(text: str) -> Iterator[Stretch]:
    """Yield the spans that are enclosed in double or single quotation marks.

    A quotation that is never closed extends to the end of the paragraph, unless its opening mark
    may be an apostrophe.
    """
    for marks in (_DOUBLE, _SINGLE):
        opened: list[int] = []
        # An ambiguous mark, as in girls’ or 5". It closes the quotation if no clearer mark follows.
        doubtful = None
        for at in (found.start() for found in marks.finditer(text)):
            role = _role(text, at, text[opened[-1]] if opened else "")
            if role == "opens" and doubtful is not None:
                yield from _closed(text, opened, doubtful)
                doubtful = None
            if role == "opens":
                opened.append(at)
            elif role == "may close" and opened:
                doubtful = at
            elif role == "closes" and opened:
                yield from _closed(text, opened, at)
                doubtful = None
        if doubtful is not None:
            yield from _closed(text, opened, doubtful)
        unclosed = [at for at in opened if text[at] != "'" and not _may_be_elision(text, at)]
        yield from [(at, len(text)) for at in unclosed[:1]]


def _closed(text: str, opened: list[int], end: int) -> Iterator[Stretch]:
    """Close the innermost quotation, and discard apostrophes mistaken for its opening mark."""
    while opened:
        start = opened.pop()
        if not _may_be_elision(text, start) or not (
            opened or _SENTENCE_END.search(text, start, end)
        ):
            yield start, end + 1
            return


def _may_be_elision(text: str, at: int) -> bool:
    """Whether a single quote precedes a lowercase letter or a digit, as in ‘fore or ‘1990s."""
    return text[at] in "'‘" and (text[at + 1].islower() or text[at + 1].isdigit())


def _role(text: str, at: int, open_mark: str) -> str | None:
    mark, before, after = text[at], text[at - 1] if at else " ", text[at + 1 : at + 2] or " "
    is_single = mark in "'‘’"
    if is_single and (before.isalnum() and after.isalnum()):
        return None
    if mark in "„«" or (mark == "“" and open_mark == "„") or mark == "»":
        return "opens" if mark in "„«" else "closes"
    leads = (before.isspace() or before in _BEFORE_OPENING) and not after.isspace()
    if leads and is_single and (mark == "’" or _ELISION.match(text, at + 1)):
        return None
    if (
        mark == "“"
        or (leads and mark != "”")
        or (mark == '"' and not open_mark and after.isalpha())
    ):
        return "opens"
    in_doubt = text.endswith(("s", "S", "in"), 0, at) and is_single
    return "may close" if in_doubt or before.isdigit() else "closes"
