"""The places at which a connective model judges the writer's choice."""

from collections.abc import Mapping
from dataclasses import dataclass

from dance_plugins.advice.results import Edit
from dance_plugins.corpora.pair import Pair
from dance_plugins.text.document import Stretch
from dance_plugins.text.essay import Sentence

# How much of each side a model reads. The words next to the connective matter most.
SIDE_CHARACTERS = 400


@dataclass(frozen=True)
class Site:
    """A place where a connective stands, or could stand. It reads "first OBSERVED second"."""

    rule: str
    unit: str
    observed: str | None
    span: Stretch
    sentence: Sentence
    pair: Pair
    """What a model reads. The sides hold neither the connective nor its comma."""
    edits: Mapping[str, Edit]
    """For each connective that is grammatical here, the edit that puts it in; `none` removes."""
    fronted: bool = False
    """Whether it is written "OBSERVED second, first", which only a subordinator can be."""
    links_back: bool = False
    """Whether its first side is the sentence before."""


def nearest_words(first: str, second: str) -> tuple[str, str]:
    """Cut both sides to the whole words that are nearest to the connective."""
    first, second = first.strip(" ,;:-–—"), second.strip(" ,;:-–—")
    if len(first) > SIDE_CHARACTERS:
        first = first[-SIDE_CHARACTERS:].split(" ", 1)[-1]
    if len(second) > SIDE_CHARACTERS:
        second = second[:SIDE_CHARACTERS].rsplit(" ", 1)[0]
    return first, second


def clause_pair(sentence: Sentence, sides: tuple[str, str], start: int, end: int) -> Pair:
    """Two clauses, with their sentence as it is written around the stretch between them."""
    text = sentence.prose.text
    left, right = max(0, start - SIDE_CHARACTERS), end + SIDE_CHARACTERS
    before, after = "" if left else sentence.before, "" if right < len(text) else sentence.after
    written = text[left:right], start - left, end - left
    return Pair(*nearest_words(*sides), before=before, after=after, written=written)
