"""The places at which a connective model judges the writer's choice."""

from collections.abc import Mapping
from dataclasses import dataclass

from dance_plugins.advice.results import Edit
from dance_plugins.corpora.pair import Pair
from dance_plugins.text.document import Stretch
from dance_plugins.text.essay import Sentence

# The number of characters that a model reads on each side of the connective.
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
    """The model's input. The sides contain neither the connective nor its comma."""
    edits: Mapping[str, Edit]
    """The edit that inserts each connective that is grammatical here, or removes it for `none`."""
    fronted: bool = False
    """Whether the order is "OBSERVED second, first", which requires a subordinator."""
    links_back: bool = False
    """Whether the first side is the previous sentence."""


def nearest_words(first: str, second: str) -> tuple[str, str]:
    """Cut both sides to the whole words that are nearest to the connective."""
    first, second = first.strip(" ,;:-–—"), second.strip(" ,;:-–—")
    if len(first) > SIDE_CHARACTERS:
        first = first[-SIDE_CHARACTERS:].split(" ", 1)[-1]
    if len(second) > SIDE_CHARACTERS:
        second = second[:SIDE_CHARACTERS].rsplit(" ", 1)[0]
    return first, second


def clause_pair(sentence: Sentence, sides: tuple[str, str], start: int, end: int) -> Pair:
    """Return the pair of two clauses, with the original sentence and the text around it."""
    text = sentence.prose.text
    left, right = max(0, start - SIDE_CHARACTERS), end + SIDE_CHARACTERS
    before, after = "" if left else sentence.before, "" if right < len(text) else sentence.after
    written = text[left:right], start - left, end - left
    return Pair(*nearest_words(*sides), before=before, after=after, written=written)
