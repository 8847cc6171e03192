"""The one step that scores the rules' rewrites, ranks them, and drops those that do harm.

The tagger reads the sentences with a rewrite made, together with those that were accepted before
it. A rewrite is as safe as it is improbable that it leaves a fault in its place or makes a new one.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from dance_plugins.advice.finding import MOST_SUGGESTIONS, Finding
from dance_plugins.advice.paragraph import AnalysedParagraph
from dance_plugins.advice.results import Edit
from dance_plugins.tasks.faults.tags import FRAGMENTS, RUN_ONS, Tag

LEAST_SAFETY = 0.7
_HARMS = (
    *RUN_ONS,
    *FRAGMENTS,
    Tag.MISSING_CONJUNCTION,
    Tag.DOUBLED,
    Tag.WRONG_COMPLEMENT,
    Tag.STANDING_ALONE,
)
_MARKUP = re.compile(r"<[^<>]*>|[*_`~]")


def vet(paragraph: AnalysedParagraph, finding: Finding, accepted: Sequence[Edit]) -> Finding | None:
    """Return the finding with its safe rewrites, or None if it is too doubtful to report.

    A fault that no rewrite cures may be no fault. So its probability is multiplied by the best
    safety, and a place is marked without a rewrite only if the tagger is very sure of it.
    """
    if finding.evidence and not _is_reported(paragraph, *finding.evidence):
        return None
    safety = cache(lambda edit: _safety(paragraph, edit, accepted))
    scored = [(safety(choice.judged_as or choice.edit), choice) for choice in finding.choices]
    ranked = sorted(scored, key=lambda each: -round(each[0] * each[1].weight, 1))
    safe = [choice for score, choice in ranked if score >= LEAST_SAFETY][:MOST_SUGGESTIONS]
    if finding.evidence is None:
        return replace(finding, choices=safe) if safe else None
    name, probability = finding.evidence
    thresholds = paragraph.models.thresholds
    support = probability * max((s for s, _ in scored), default=0)
    level = thresholds.level(name, support) if safe else thresholds.level("no-rewrite", probability)
    if finding.is_risky and not is_worth_repairing(paragraph, support):
        safe = []
    return replace(finding, choices=safe, level=level) if level else None


def is_worth_repairing(paragraph: AnalysedParagraph, probability: float) -> bool:
    """Whether a risky finding with this probability may have rewrites."""
    return _is_reported(paragraph, "rewrite", probability)


def _is_reported(paragraph: AnalysedParagraph, name: str, probability: float) -> bool:
    return probability >= paragraph.models.thresholds.least(name, paragraph.eagerness)


def _safety(paragraph: AnalysedParagraph, edit: Edit, accepted: Sequence[Edit]) -> float:
    if paragraph.models.tagger is None:
        return 1
    text, origins = _rewritten(paragraph, edit, accepted)
    after, own = paragraph.tags_of(text), _in_prose(paragraph, edit)
    harm = 0.0
    for offset in after.offsets:
        if (now := after.at(offset, *_HARMS)) > harm and offset < len(origins):
            at = origins[offset]
            is_repaired = at is None or own[0] <= at <= own[1] + 1
            harm = max(harm, now - (0 if is_repaired else paragraph.tags.at(at or 0, *_HARMS)))
    return 1 - harm


def _rewritten(
    paragraph: AnalysedParagraph, edit: Edit, accepted: Sequence[Edit]
) -> tuple[str, list[int | None]]:
    """Return the sentences that an edit touches, and where each old character is in the prose."""
    prose, starts = paragraph.prose.text, [each.start for each in paragraph.own_sentences]
    start, end = _in_prose(paragraph, edit)
    done = starts[max(bisect_right(starts, start) - 1, 0)]
    stop = [*starts, len(prose)][bisect_left(starts, end)]
    text, origins = "", list[int | None]()
    for (a, b), each in sorted((_in_prose(paragraph, e), e.text) for e in (edit, *accepted)):
        if done <= a and b <= stop:
            new = re.sub(r"\s+", " ", _MARKUP.sub("", each))
            text += prose[done:a] + new
            origins += [*range(done, a), *[None] * len(new)]
            done = b
    return (text + prose[done:stop]).rstrip(), [*origins, *range(done, stop)]


def _in_prose(paragraph: AnalysedParagraph, edit: Edit) -> tuple[int, int]:
    offsets = paragraph.prose.offsets
    return bisect_left(offsets, edit.start), bisect_left(offsets, edit.end)
