"""A pair of clauses, and the checks that every source of pairs shares."""

import sys
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from dance_plugins.discourse.inventory import BY_FORM
from dance_plugins.errors import DanceError, input_error
from dance_plugins.text.normal_form import check_clause

NO_CONNECTIVE = "none"
# How DeSSE, the corpus of Malmi et al. and Discovery spell it.
_NO_CONNECTIVE_SPELLINGS = frozenset({"nan", "[no connective]", "no connective", "[no-conn]"})


class Place(NamedTuple):
    """Where a row stands, for messages about it."""

    path: str
    line: int

    def error(self, cause: str) -> DanceError:
        return input_error(self.path, self.line, cause)


@dataclass(frozen=True, slots=True)
class Pair:
    """Reads "first LABEL second". The sides are as the file has them."""

    first: str
    second: str
    label: str | None = None
    source: str | None = None
    place: Place | None = None
    id: str | None = None
    before: str = ""
    after: str = ""
    """The text around the pair, for a reader that is asked to use it."""
    written: tuple[str, int, int] | None = None
    """With text around it, a mined pair as its author wrote it, and its connective's offsets."""


@lru_cache(maxsize=1024)
def normalize_label(label: str) -> str | None:
    """Return a label in lower case without commas or a stop, or None for an empty cell.

    Every spelling of "no connective" becomes `none`, and a connective that is written with
    underscores gets spaces.
    """
    visible = "".join(c for c in label if unicodedata.category(c) != "Cf")
    label = " ".join(unicodedata.normalize("NFKC", visible).replace(",", " ").lower().split())
    label = label.rstrip(" .;:")
    if label.replace("_", " ") in BY_FORM:
        return label.replace("_", " ")
    return NO_CONNECTIVE if label in _NO_CONNECTIVE_SPELLINGS else label or None


def as_known(label: str, known: Collection[str]) -> str:
    """Spell a normalized label as a model does. An older archive may have `for_example`."""
    return (
        label if label in known else next((k for k in known if normalize_label(k) == label), label)
    )


def get_clause(row: Mapping[str, Any], name: str, place: Place | None = None) -> str:
    """Take a clause, a string or a spaCy span, from a row, or say what is wrong with it."""
    try:
        if row.get(name) is None:
            raise DanceError("the field is missing")
        text = row[name] if isinstance(row[name], str) else getattr(row[name], "text", None)
        if not isinstance(text, str):
            raise DanceError(f"expected text, found {row[name]!r:.40}")
        check_clause(text)
    except DanceError as error:
        cause = f'"{name}": {error}'
        raise place.error(cause) if place else DanceError(cause) from None
    return text


def make_pair(row: Mapping[str, Any], place: Place) -> Pair:
    label, source = row.get("label"), row.get("source")
    if label is not None and not isinstance(label, str):
        raise place.error(f'"label": expected a connective, found {label!r:.40}')
    return Pair(
        first=get_clause(row, "first", place),
        second=get_clause(row, "second", place),
        label=normalize_label(label) if label else None,
        source=None if source in (None, "") else sys.intern(str(source).strip()),
        place=place,
        id=None if row.get("id") in (None, "") else str(row["id"]).strip(),
        **get_context(row, place),
    )


def get_context(row: Mapping[str, Any], place: Place | None = None) -> dict[str, Any]:
    """Those of the fields `before`, `after` and `written` that a row gives."""
    context: dict[str, Any] = {
        name: get_clause(row, name, place)
        for name in ("before", "after")
        if row.get(name) is not None and str(row[name]).strip()
    }
    match row:
        case {"before": str(), "text": str(text), "connective_span": [int(start), int(end)]}:
            context["written"] = text, start, end
    return context
