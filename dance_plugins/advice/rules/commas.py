"""The commas around connectives, which the tagger checks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.advice.finding import Finding
from dance_plugins.advice.gaps import Gap, gap_before
from dance_plugins.discourse.inventory import (
    BY_FORM,
    CLAUSE_CONNECTIVES,
    COORDINATORS,
)
from dance_plugins.discourse.mentions import find_mentions
from dance_plugins.tasks.faults.tags import Tag

if TYPE_CHECKING:
    from spacy.tokens import Span

    from dance_plugins.advice.paragraph import AnalysedParagraph

# After a shorter opening clause, the comma is optional.
_FEWEST_OPENING_WORDS = 5


def missing_commas(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    for parsed, word, probability in paragraph.tagged("missing-comma", Tag.MISSING_COMMA):
        if (gap := gap_before(parsed, word)) is None or gap.has_comma:
            continue
        if (link := connective_before(gap)) and link.text.lower() not in CLAUSE_CONNECTIVES:
            message = f"An opening “{link.text.lower()}” needs a comma after it."
        elif word.i >= _FEWEST_OPENING_WORDS:
            message = "The opening clause ends here. A comma shows where the main clause begins."
        else:
            continue
        choices = parsed.choice("a comma", *gap.filled(","))
        evidence = "missing-comma", probability
        yield Finding(
            gap.span(), parsed.sentence, message, choices, kind="insert", evidence=evidence
        )


def misplaced_commas(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    for gap, link, evidence in commas_after_conjunctions(paragraph):
        parsed, name, changes = gap.parsed, link.text.lower(), gap.filled("")
        before = gap_before(parsed, link[0])
        message, title = f"No comma belongs after “{name}”.", "no comma"
        if before and not before.has_comma and name in COORDINATORS:
            message = f"The comma belongs before “{name}”, and not after it."
            title, changes = "the comma moved", [*before.filled(","), *changes]
        choices = parsed.choice(title, *changes)
        yield Finding(gap.span(), parsed.sentence, message, choices, evidence=evidence)


def commas_after_conjunctions(
    paragraph: AnalysedParagraph,
) -> Iterator[tuple[Gap, Span, tuple[str, float]]]:
    for parsed, word, probability in paragraph.tagged("misplaced-comma", Tag.MISPLACED_COMMA):
        gap = gap_before(parsed, word)
        link = gap and gap.has_comma and connective_before(gap)
        if gap and link and BY_FORM[link.text.lower()].joins_clauses:
            yield gap, link, ("misplaced-comma", probability)


def connective_before(gap: Gap) -> Span | None:
    mentions = find_mentions(gap.parsed.prose.text[: gap.start])
    found = next((each for each in mentions if each.end == gap.start), None)
    span = found and gap.parsed.doc.char_span(found.start, found.end)
    return span if span and span.text.lower() in BY_FORM else None
