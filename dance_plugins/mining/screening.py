"""Rejects candidates before parsing, which accounts for nearly all of the cost of mining."""

import re

from dance_plugins.discourse.inventory import CLAUSE_CONNECTIVES, COORDINATORS, SUBORDINATORS
from dance_plugins.discourse.mentions import Mention
from dance_plugins.discourse.sides import PAUSES
from dance_plugins.text.word_lists import any_of, words

_TWO_WORDS = re.compile(r"\w\W+\w")
# Words that almost never start a statement: verbs, object pronouns and relative pronouns.
_NO_CLAUSE_NEXT = re.compile(
    r"""\s+(?:[a-z]{2,}[^e\W]ed|of|him|them|me|us|who|whom|whose|which|am|is|are|was|were|be|has|have
    |had|did|will|would|shall|should|can|could|might|must|said|told|began|went|came|took|gave|made
    |put|saw|sat|stood|ran|got|felt|found|kept|held|drew|threw|knew|spoke|brought|became|fell|let
    |get|see|go|give|make|take)\b(?![-'’])""",
    re.VERBOSE,
)
# Words that rarely start a simple clause after a coordinator.
_NO_SIMPLE_CLAUSE_NEXT = re.compile(
    r"""\s+(?:(?:so|yet|when|if|though|while|how|what|where|why|not|never|very|more|tell|look|left
    |thought|read|set|lay|laid|shook|keep|do|don't|come|find|leave|being|having|also|therefore)\b(?!-)
    |as\ (?:he|she|it|I|we|you|they|if)\b)""",
    re.VERBOSE,
)
_OPENS_A_SUBJECT = re.compile(
    r"""\s*(?:[,A-Z]|(?:he|she|it|we|you|they|there|the|an?|this|that|these|those|his|her|its|my|our
    |your|their|then|now|no|all|every\w*|no\w+|some\w*|one|in|at|on|after|presently|soon|here)\b)""",
    re.VERBOSE,
)
_STOP = r"[;:!?—–…]|--|\.\.\.|\.(?=\ |$)"
# A clause that the miner keeps extends back at least to a match of the first pattern, and forward
# at least to a match of the second.
_CLAUSE_START = re.compile(rf"{_STOP}|\b(?:{any_of(CLAUSE_CONNECTIVES)}|that)\b", re.I)
_CLAUSE_END = re.compile(rf"{_STOP}|\b(?:and|but)\b|, (?:{any_of(COORDINATORS)})\b")
_WORD = re.compile(r"[\w']+")
_SUBJECT = re.compile(r"(?:i|he|she|we|they)(?:'\w+)?|(?:you|it|that|there)'(?:s|re|ve|ll|d)")
_TENSED = re.compile(
    r"(?:am|is|are|was|were|has|does|did|would|could|should|shall|must|might|said|came|went|knew"
    r"|saw|took|gave|began|seemed)(?:n't)?|(?:can|don|won)'t|cannot|had(?:n't)?"
)
_OPENS_A_CLAUSE = words("who whom whose which where whether when because if unless while although")
_MAX_SIMPLE_CLAUSE_WORDS = 24


def may_join(text: str, mention: Mention) -> bool:
    """Whether the words around a connective could form two clauses."""
    if not _TWO_WORDS.search(text, mention.end) or _NO_CLAUSE_NEXT.match(text, mention.end):
        return False
    if mention.label not in COORDINATORS:
        return True
    before = text[: mention.start].rstrip()
    # Without preceding punctuation, these words usually have a different function.
    if mention.label in ("so", "yet", "for") and not before.endswith(tuple(PAUSES)):
        return False
    return _TWO_WORDS.search(before) is not None


def may_be_simple(text: str, mention: Mention) -> bool:
    """Whether the words on both sides of a connective can be one simple clause each."""
    before, after = text[: mention.start].rstrip(), text[mention.end :]
    coordinates = mention.label in COORDINATORS
    if coordinates and _NO_SIMPLE_CLAUSE_NEXT.match(after):
        return False
    if coordinates and not before.endswith(tuple(PAUSES)) and not _OPENS_A_SUBJECT.match(after):
        return False
    left = _CLAUSE_START.split(before.rstrip(";:—–- "))[-1]
    right = _CLAUSE_END.split(after, maxsplit=1)[0]
    if mention.label in SUBORDINATORS and _has_at_most(2, right) and not _has_at_most(1, right):
        return len(_WORD.findall(left)) < 2 or not before[-1].isalpha()  # "If B, A".
    return _has_at_most(1, left) and _has_at_most(1, right)


def _has_at_most(clauses: int, text: str) -> bool:
    found = _WORD.findall(text.lower().replace("had had", "had"))
    return (
        len(found) <= clauses * _MAX_SIMPLE_CLAUSE_WORDS
        and _OPENS_A_CLAUSE.isdisjoint(found)
        and all(
            sum(map(bool, map(sign.fullmatch, found))) <= clauses for sign in (_SUBJECT, _TENSED)
        )
    )
