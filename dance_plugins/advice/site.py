"""A place where a connective stands, or could stand."""

from collections.abc import Mapping
from dataclasses import dataclass

from dance_plugins.advice.results import Edit
from dance_plugins.text.prose import Stretch

# How much of each side a model reads. The words next to the connective matter most.
SIDE_CHARACTERS = 400


@dataclass(frozen=True)
class Site:
    """It reads "first OBSERVED second". The sides hold neither the connective nor its comma."""

    unit: str
    observed: str | None
    span: Stretch
    sentence: Stretch
    first: str
    second: str
    edits: Mapping[str, Edit]
    """For each connective that is grammatical here, the edit that puts it in; `none` removes."""
    fronted: bool = False
    """Whether it is written "OBSERVED second, first", which only a subordinator can be."""


def nearest_words(first: str, second: str) -> tuple[str, str]:
    """Cut both sides to the whole words that are nearest to the connective."""
    first, second = first.strip(" ,;:-–—"), second.strip(" ,;:-–—")
    if len(first) > SIDE_CHARACTERS:
        first = first[-SIDE_CHARACTERS:].split(" ", 1)[-1]
    if len(second) > SIDE_CHARACTERS:
        second = second[:SIDE_CHARACTERS].rsplit(" ", 1)[0]
    return first, second
