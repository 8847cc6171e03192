"""Connectives that a connective model finds improbable, needless or missing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.advice.decision import Evidence
from dance_plugins.advice.finding import EAGER, Choice, Finding
from dance_plugins.advice.judgement import LEAST_SHARE_OF_THE_BEST, Judgement, judge
from dance_plugins.advice.lexicon import MEANINGS, SENTENCES
from dance_plugins.advice.site import Site
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.discourse.inventory import CONNECTIVES, label_set
from dance_plugins.tasks.faults.tags import Tag

if TYPE_CHECKING:
    from dance_plugins.advice.paragraph import AnalysedParagraph

# Where one of these is expected, "and" is vague. It is wrong only in place of another relation.
_IMPLIED_BY_AND = "contrast", "cause", "result", "example"


def doubt(paragraph: AnalysedParagraph, site: Site) -> float:
    """Return the tagger's probability that the writer's connective stands for another."""
    offset = bisect_left(paragraph.prose.offsets, site.span[0])
    return paragraph.tags.at(offset, Tag.SWAPPED, Tag.VAGUE_AND)


def possible_mistakes(
    paragraph: AnalysedParagraph, sites: list[Site]
) -> Iterator[tuple[Site, Judgement, Evidence]]:
    """Yield the sites at which another connective could stand, with the evidence for it."""
    for site, judged in _judged(paragraph, _worth_judging(paragraph, sites)):
        if not judged.choices or (site.observed == "and" and judged.relation in _IMPLIED_BY_AND):
            continue
        written, expected = (
            CONNECTIVES[str(k)] for k in (site.observed, judged.choices[0].connective)
        )
        has_comma = paragraph.prose.text.endswith(
            ", ", 0, bisect_left(paragraph.prose.offsets, site.span[0])
        )
        is_between = site.unit != SENTENCES and not site.fronted
        is_odd = is_between and written.comma_before != has_comma == expected.comma_before
        doubted = doubt(paragraph, site) if paragraph.models.decision else 0
        yield (
            site,
            judged,
            Evidence(site.unit, judged.odds, doubted, is_odd, written.senses[0], judged.relation),
        )


def wrong_connectives(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    return _replacements(paragraph, [s for s in paragraph.sites if s.rule == "wrong-connective"])


def wrong_openers(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    sites = [site for site in paragraph.sites if site.rule == "wrong-opener"]
    return _replacements(paragraph, [s for s in sites if s.observed not in label_set("misused")])


def misused_openers(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    """Check phrases that learners use for any further point, such as "on the other hand"."""
    sites = [site for site in paragraph.sites if site.rule == "wrong-opener"]
    return _replacements(paragraph, [s for s in sites if s.observed in label_set("misused")])


def paragraph_openers(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    return _replacements(paragraph, [s for s in paragraph.sites if s.rule == "paragraph-opener"])


def needless_links(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    sites = [s for s in paragraph.sites if s.rule == "wrong-opener" and NO_CONNECTIVE in s.edits]
    for site, judged in _judged(paragraph, sites):
        level = paragraph.models.thresholds.level("needless-link", judged.odds_of_no_link)
        # A link of another relation is better advice, unless it is far less probable than none.
        if level and judged.no_link and judged.best < LEAST_SHARE_OF_THE_BEST**2 * judged.no_link:
            choice = Choice("no connective", site.edits[NO_CONNECTIVE], probability=judged.no_link)
            message = f"This sentence follows the one before without “{site.observed}”."
            yield Finding(
                site.span, site.sentence, message, [choice], level, "remove", True, site.observed
            )


def missing_links(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    for site, judged in _judged(paragraph, [s for s in paragraph.sites if s.observed is None]):
        level = paragraph.models.thresholds.level("missing-link", judged.best)
        # A model with no label for "no link" would ask for one everywhere.
        if level and judged.choices and judged.no_link is not None:
            message = (
                "This sentence seems to be linked to the one before: "
                f"it {MEANINGS[judged.relation]}. A linking word would show that."
            )
            yield Finding(site.span, site.sentence, message, judged.choices, level, "insert", True)


def vague_ands(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    sites = [s for s in paragraph.sites if s.observed == "and" and s.rule == "wrong-connective"]
    for site, judged in _judged(paragraph, _worth_judging(paragraph, sites)):
        level = paragraph.models.thresholds.level("vague-and", judged.odds)
        if level and judged.relation in _IMPLIED_BY_AND:
            message = (
                f"“And” is not wrong here, "
                f"but a word that {MEANINGS[judged.relation]} would be more precise."
            )
            choices = [
                c for c in judged.choices if judged.relation in CONNECTIVES[c.connective].senses
            ]
            yield Finding(site.span, site.sentence, message, choices, level)


def _worth_judging(paragraph: AnalysedParagraph, sites: list[Site]) -> list[Site]:
    """Most links are "and", which is never a plain mistake. So the tagger screens it."""
    if paragraph.models.decision is None or paragraph.eagerness == EAGER:
        return sites
    level = paragraph.models.thresholds.level
    return [s for s in sites if s.observed != "and" or level("doubted-and", doubt(paragraph, s))]


def _judged(paragraph: AnalysedParagraph, sites: list[Site]) -> Iterator[tuple[Site, Judgement]]:
    for site in sites:
        if site.edits and (scores := paragraph.connectives_for(site.unit, site.pair)):
            yield site, judge(site, scores)


def _replacements(paragraph: AnalysedParagraph, sites: list[Site]) -> Iterator[Finding]:
    thresholds, decision = paragraph.models.thresholds, paragraph.models.decision
    if decision:  # The connective model is slow, so it is asked only where its answer matters.
        least = thresholds.least("decision", paragraph.eagerness)
        sites = [
            s
            for s in sites
            if decision.highest(s.unit, doubt(paragraph, s), CONNECTIVES[str(s.observed)].senses[0])
            >= least
        ]
    for site, judged, evidence in possible_mistakes(paragraph, sites):
        if decision:
            level = thresholds.level("decision", decision.log_odds(evidence))
        else:
            level = thresholds.level(site.unit, judged.odds)
        if level:
            written = CONNECTIVES[str(site.observed)]
            says = " or ".join(MEANINGS[sense] for sense in written.senses)
            message = (
                f"“{written.label.capitalize()}” {says}, "
                f"but here the reader expects a word that {MEANINGS[judged.relation]}."
            )
            place = site.span, site.sentence
            yield Finding(
                *place, message, judged.choices, level, "replace", site.links_back, written.label
            )
