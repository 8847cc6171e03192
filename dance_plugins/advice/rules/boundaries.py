"""Run-ons and lists without a conjunction, which the tagger finds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from dance_plugins.advice.finding import Choice, Finding
from dance_plugins.advice.gaps import Gap, gap_before
from dance_plugins.advice.judgement import possible_here
from dance_plugins.advice.lexicon import CLAUSES
from dance_plugins.advice.paragraph import MAX_PLACES_A_SENTENCE
from dance_plugins.advice.site import clause_pair
from dance_plugins.advice.vetting import is_worth_repairing
from dance_plugins.discourse.inventory import (
    BY_FORM,
    CLAUSE_CONNECTIVES,
    CONNECTIVES,
    OPENERS,
    label_set,
)
from dance_plugins.discourse.mentions import mention_at
from dance_plugins.syntax.casing import capitalize
from dance_plugins.tasks.faults.tags import RUN_ONS, Tag

if TYPE_CHECKING:
    from dance_plugins.advice.paragraph import AnalysedParagraph

_FEWEST_WORDS = 2
# The connective model's choice comes before a full stop if it has this probability.
_CLEAR_LINK = 0.9
# The tagger can divide one boundary between gaps that are at most this many words apart.
_PHRASE_WORDS = 8
_LEAST_RIVAL, _MOST_FOR_ONE_BOUNDARY = 0.1, 1.2


class _RunOn(NamedTuple):
    gap: Gap
    probability: float
    rivals: list[tuple[Gap, float]]
    """Other places of the same boundary, a phrase earlier or later."""

    @property
    def total(self) -> float:
        return min(1, self.probability + sum(p for _, p in self.rivals))

    def finding(self, threshold: str, message: str, choices: list[Choice]) -> Finding:
        for rival, probability in self.rivals:
            title = f"a full stop before “{rival.word.text}”"
            choices += (
                c._replace(title=title, weight=probability / self.probability)
                for c in _marks(rival)[:1]
            )
        evidence = threshold, self.total
        kind, gap = "replace" if self.gap.has_comma else "insert", self.gap
        return Finding(
            gap.span(),
            gap.parsed.sentence,
            message,
            choices,
            kind=kind,
            evidence=evidence,
            is_risky=True,
        )


def fused_sentences(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    message = "A new sentence begins here, with no punctuation or linking word before it."
    for run_on in _run_ons(paragraph, "fused-sentence"):
        if not run_on.gap.has_comma:
            yield run_on.finding("fused-sentence", message, _choices(paragraph, run_on))


def comma_splices(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    message = "Each side of this comma is a whole sentence, and a comma alone cannot join them."
    for run_on in _run_ons(paragraph, "comma-splice"):
        if run_on.gap.has_comma and not _adverb(run_on.gap):
            yield run_on.finding("comma-splice", message, _choices(paragraph, run_on))


def adverbs_as_conjunctions(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    for run_on in _run_ons(paragraph, "adverb-splice"):
        if (gap := run_on.gap).has_comma and (adverb := _adverb(gap)):
            message = (
                f"“{capitalize(adverb.lower())}” cannot join two clauses as “and” or “but” "
                "can. It needs a semicolon or a full stop before it."
            )
            span = gap.span()[0], gap.parsed.prose.ends[gap.word.idx + len(adverb) - 1]
            yield replace(run_on.finding("adverb-splice", message, _marks(gap)[::-1]), span=span)


def missing_conjunctions(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    name, message = "missing-conjunction", "The last item of a list needs “and” or “or” before it."
    for parsed, word, probability in paragraph.tagged(name, Tag.MISSING_CONJUNCTION):
        if word.i >= _FEWEST_WORDS and (gap := gap_before(parsed, word)):
            choices = [
                c
                for w in ("and", "or")
                for c in parsed.choice(w, *gap.filled(f" {w}"), connective=w)
            ]
            choices = [choice._replace(judged_as=choices[0].edit) for choice in choices]
            kind = "replace" if gap.has_comma else "insert"
            yield Finding(
                gap.span(),
                parsed.sentence,
                message,
                choices,
                kind=kind,
                evidence=(name, probability),
                is_risky=True,
            )


def _run_ons(paragraph: AnalysedParagraph, threshold: str) -> Iterator[_RunOn]:
    """Yield the boundaries that may reach a threshold, the most probable of each sentence first."""
    least = paragraph.models.thresholds.least(threshold, paragraph.eagerness)
    for parsed in paragraph.sentences:
        scored = (
            (word, paragraph.probability(parsed, word, *RUN_ONS))
            for word in parsed.doc[_FEWEST_WORDS:]
        )
        gaps = ((gap_before(parsed, word), p) for word, p in scored if p >= _LEAST_RIVAL)
        left = sorted(((gap, p) for gap, p in gaps if gap), key=lambda each: -each[1])
        del left[MAX_PLACES_A_SENTENCE:]
        while left:
            (gap, probability), *left = left
            rivals = [
                (other, p)
                for other, p in left
                if abs(other.word.i - gap.word.i) <= _PHRASE_WORDS
                and probability + p <= _MOST_FOR_ONE_BOUNDARY
            ][:1]
            left = [each for each in left if each not in rivals]
            if (run_on := _RunOn(gap, probability, rivals)).total >= least:
                yield run_on


def _adverb(gap: Gap) -> str | None:
    """Return the linking adverb, such as "however", that follows the gap, or None."""
    text = gap.parsed.prose.text
    mention = mention_at(text, gap.word.idx)
    if mention is None or mention.label not in OPENERS or mention.label in CLAUSE_CONNECTIVES:
        return None
    is_linking = not CONNECTIVES[mention.label].comma_after or text[mention.end :].startswith(",")
    return (
        text[mention.start : mention.end]
        if is_linking or mention.label in label_set("offered")
        else None
    )


def _marks(gap: Gap) -> list[Choice]:
    """Offer a full stop and a semicolon, adding a comma after a linking adverb that follows."""
    parsed, adverb, pause = gap.parsed, _adverb(gap), []
    if adverb and "time" not in BY_FORM[adverb.lower()].senses:
        end = gap.word.idx + len(adverb)
        following = parsed.prose.text[end : end + 1]
        if following not in (" ", ","):  # In "A, however; B", the adverb ends the first clause.
            return []
        pause = [] if following == "," else [(parsed.prose, end, end, ",")]
    marks = [
        *parsed.choice("a full stop", *gap.filled(".", capitalize(gap.word.text)[0]), *pause),
        *parsed.choice("a semicolon", *gap.filled(";", parsed.lowered(gap.word)), *pause),
    ]
    return [choice._replace(judged_as=marks[0].edit) for choice in marks]


def _choices(paragraph: AnalysedParagraph, run_on: _RunOn) -> list[Choice]:
    """Offer punctuation and the model's connective, which comes first if the model is confident."""
    gap = run_on.gap
    parsed, text, marks = gap.parsed, gap.parsed.prose.text, _marks(gap)
    if not is_worth_repairing(paragraph, run_on.total):
        return marks
    if not marks or mention_at(text, gap.word.idx) or text.endswith("?"):
        return marks
    pair = clause_pair(
        parsed.sentence, (text[: gap.start], text[gap.word.idx :]), gap.start, gap.word.idx
    )
    scores = possible_here(CLAUSES, paragraph.connectives_for(CLAUSES, pair) or {})
    if not (offers := {word: scores[word] for word in label_set("repair") if word in scores}):
        return marks
    word = max(offers, key=offers.__getitem__)
    changes = gap.filled(
        "," * CONNECTIVES[word].comma_before + f" {word}", parsed.lowered(gap.word)
    )
    linked = [
        c._replace(probability=offers[word], judged_as=marks[0].edit)
        for c in parsed.choice(word, *changes, connective=word)
    ]
    marks = [choice._replace(probability=1 - offers[word]) for choice in marks]
    is_clear = offers[word] >= _CLEAR_LINK and "addition" not in CONNECTIVES[word].senses
    return [*linked, *marks] if is_clear else [*marks, *linked]
