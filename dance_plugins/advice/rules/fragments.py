"""Fragments, which the tagger finds. Each is joined to the neighbour that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from more_itertools import windowed

from dance_plugins.advice.finding import Choice, Finding
from dance_plugins.discourse.inventory import (
    CLAUSE_CONNECTIVES,
    CONNECTIVES,
)
from dance_plugins.discourse.mentions import mention_at
from dance_plugins.tasks.faults.tags import Tag

if TYPE_CHECKING:
    from dance_plugins.advice.paragraph import AnalysedParagraph
    from dance_plugins.advice.sentence import Parsed

_FULL_STOP = re.compile(r"(?<=[\w)]) ?\.$")
# A join is proposed if it has this share of the fragment's probability.
_LEAST_SHARE = 0.3
_MESSAGES = {
    Tag.FRAGMENT: "These words are not a sentence by themselves.",
    Tag.OPENING_FRAGMENT: "The words before this full stop are not a sentence.",
    Tag.INCOMPLETE: "These words are not a whole sentence, because they have no main clause.",
}


def fragments(paragraph: AnalysedParagraph) -> Iterator[Finding]:
    least = paragraph.models.thresholds.least("fragment", paragraph.eagerness)
    for before, own, after in windowed([None, *paragraph.sentences, None], 3):
        # Items leave out their subjects by convention, and a heading has no full stop.
        if own is None or own.sentence.is_in_list or not _FULL_STOP.search(own.prose.text):
            continue
        places = {Tag.FRAGMENT: own, Tag.OPENING_FRAGMENT: after, Tag.INCOMPLETE: own}
        scores = {
            t: paragraph.tags.at(at.sentence.start, t) if at else 0 for t, at in places.items()
        }
        if (total := sum(scores.values())) < least or own.is_protected(own.doc[0]):
            continue
        joins = {Tag.FRAGMENT: (before, own), Tag.OPENING_FRAGMENT: (own, after)}
        choices = [
            choice._replace(weight=scores[tag] / total)
            for tag, (first, second) in joins.items()
            if first and second and scores[tag] >= _LEAST_SHARE * total
            for choice in _join(first, second, is_opening=tag == Tag.OPENING_FRAGMENT)
        ]
        tag, mention = max(scores, key=scores.__getitem__), mention_at(own.prose.text, 0)
        if tag == Tag.FRAGMENT and before and not _FULL_STOP.search(before.prose.text):
            continue  # The answer to a question may be a fragment.
        span = own.prose.span(0, mention.end if mention else len(own.doc[0]))
        span = own.span(own.doc[-1:]) if tag == Tag.OPENING_FRAGMENT else span
        yield Finding(
            span,
            own.sentence,
            _MESSAGES[tag],
            choices,
            evidence=("fragment", min(total, 1)),
            is_risky=True,
        )


def _join(first: Parsed, second: Parsed, is_opening: bool) -> list[Choice]:
    if second.sentence.previous is not first.prose or not (
        stop := _FULL_STOP.search(first.prose.text)
    ):
        return []
    mention = mention_at(second.prose.text, 0)
    link = mention and mention.label in CLAUSE_CONNECTIVES and CONNECTIVES[mention.label]
    if is_opening:  # No comma separates a subject from its verb.
        is_close = second.doc[0].tag_ in ("VBZ", "VBD", "MD")
    else:
        is_close = bool(link and (not link.comma_before or link.label in ("so", "and")))
        is_close |= second.doc[0].tag_ == "TO"
    mark = "," * (not is_close) + " " * (first.prose.ends[-1] == second.prose.offsets[0])
    changes = (first.prose, *stop.span(), mark), (second.prose, 0, 1, second.lowered(second.doc[0]))
    return first.choice(
        f"joined to the {'next sentence' if is_opening else 'sentence before'}", *changes
    )
