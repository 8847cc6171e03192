"""How sure it is that a comma between two clauses is a splice, which a full stop mends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from dance_plugins.discourse.inventory import COORDINATORS, OPENERS, SUBORDINATORS
from dance_plugins.syntax.verbs import heads_clause, is_verb, subject_of, tensed_word
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

# With no object of their own, these report or soften the other clause: "he said", "I think".
REPORTING = words(
    """say says said think thinks thought believe believes believed argue argues argued claim claims
    claimed write writes wrote note notes noted explain explains explained add adds added ask asked
    reply replied state states stated suppose guess mean know knew see admit admits hope hoped seem
    seems seemed appear appears feel felt fear find found agree suggest suggests report reports
    reported tell told remember imagine conclude concluded insist insists warn warns warned argue
    observe observed declare declared maintain maintained wonder wondered realize realized is was"""
)
# Words that tie a clause to the next, though the parser may miss it.
_TIED = re.compile(
    r"(?:^|[,;—] )(?:and |but )?(?:by the time|every time|the moment|as if|\w+ \w+ when|now, as)\b"
    r"|\bso \w+ly$|\bon the one hand\b|\bthat [^,]*\bwould\b",
    re.I,
)
_LONGEST_SUBJECT = 7
_LEADING_IN = words("like everytime despite") | {*SUBORDINATORS}
_BEFORE_SPEECH = words("like about thinking saying asking")


def splice_level(comma: Token, left: Token, right: Token, verbs: Sequence[Token]) -> str:
    """In a long sentence with many commas, the parser is the likelier one to be wrong."""
    doc, subject = comma.doc, subject_of(right) or right
    second = doc[comma.i + 1 : tensed_word(right).i]
    last_part = doc[left.i : comma.i].text.rpartition(", ")
    ends_in_phrase = last_part[1] and not any(
        map(heads_clause, doc[comma.i - len(last_part[2].split()) : comma.i])
    )
    is_pronoun = subject.tag_ in ("PRP", "EX")
    is_doubtful = (
        subject.left_edge != comma.nbor()
        or any(word.is_punct or word.tag_.startswith("VB") for word in second)
        or len(second) > _LONGEST_SUBJECT
        or (ends_in_phrase and not is_pronoun and comma.nbor().tag_ != "DT")
    )
    before, after = _parts(comma)
    is_tied = _TIED.search(doc[: comma.i].text) or _is_unfinished(before[-1])
    may_be_one = (
        is_tied or _is_in_series(before[-1], after, verbs) or _may_hang_on_nouns(comma, left)
    )
    if may_be_one or (is_doubtful and not is_pronoun):
        return "eager"
    return "cautious" if is_pronoun and not (last_part[1] or is_doubtful) else "normal"


def _parts(comma: Token) -> tuple[list[Span], list[Span]]:
    """The stretches between commas and dashes, before this comma and after it."""
    doc = comma.doc
    cuts = [-1, *(word.i for word in doc if word.text in ",—–"), len(doc)]
    parts = [doc[start + 1 : end] for start, end in pairwise(cuts) if end > start + 1]
    return [p for p in parts if p.start < comma.i], [p for p in parts if p.start > comma.i]


def _is_bare_clause(part: Span) -> bool:
    """Whether it opens with the subject of a tensed verb."""
    subjects = (subject_of(verb) for verb in part if heads_clause(verb))
    return not part[0].tag_.startswith("W") and any(
        subject is not None and subject.left_edge.i <= part.start <= subject.i
        for subject in subjects
    )


def _is_in_series(part: Span, after: Sequence[Span], verbs: Sequence[Token]) -> bool:
    """As in "A, B, C". That may be meant, and a full stop at one comma would leave the other."""
    follows_one = any(verb.i < part.start for verb in verbs)
    return (follows_one and _is_bare_clause(part)) or any(map(_is_bare_clause, after[1:2]))


def _is_unfinished(part: Span) -> bool:
    """Whether the words before the comma wait for more: "Since A,", "He said,", "A however,"."""
    opening = next((word for word in part if word.lower_ not in COORDINATORS), part[0])
    last = part[-2] if part[-1].lower_ == "well" and len(part) > 1 else part[-1]
    return (
        opening.lower_ in _LEADING_IN
        or last.lower_ in _BEFORE_SPEECH
        or (last.lower_ in REPORTING and is_verb(last) and last.lower_ not in ("is", "was"))
        or (last.lower_ in OPENERS and last.lower_.endswith(("ly", "ever", "fore")))
    )


def _may_hang_on_nouns(comma: Token, left: Token) -> bool:
    """As in "In a class I took last year, B" and "We heard a guest, Ann talk of war"."""
    start = (subject_of(left) or left).left_edge.i
    in_opening_phrase = comma.doc[0].tag_ == "IN" and comma.doc[start - 1].tag_ in ("NN", "NNS")
    return (start > 0 and in_opening_phrase) or (comma.nbor(-1).tag_, comma.nbor().tag_) == (
        "NN",
        "NNP",
    )
