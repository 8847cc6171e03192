"""The words of a text that may be connectives. No parse is needed."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from dance_plugins.discourse.inventory import BY_FORM, CONNECTIVES, Position, label_set
from dance_plugins.text.word_lists import any_of, words

_WORD_END = r"(?![^\W_]|['’-]\w)"
_FORMS = [form for form, connective in BY_FORM.items() if connective.positions]
_ANY = re.compile(rf"(?<![^\W_])(?<!\w-)(?a:{any_of(_FORMS)}){_WORD_END}", re.I)
_OPENING_MARKS = re.compile(r"""[\s_"'“‘(\[]*""")
_COMMA = re.compile(r"\s*,")
# "However long it takes" has an adjective or an adverb next; the connective has a clause.
_CLAUSE_AFTER_HOWEVER = re.compile(
    r"""\s*[,;:]|\s+(?:[A-Z\d"“]|(?:the|an?|this|that|these|those|there|it|its|he|she|they|we|his|her
    |their|some|most|no|not|all|other|such|only|in|on|at|by|for|with|from|to|during|due|despite
    |under|unlike|according)\b)""",
    re.VERBOSE,
)
# At the start of a sentence, these are nearly always something else unless a comma follows.
_SELDOM_LINKS = words("for like cause cos first second third last")
_MALMI = frozenset(label_set("malmi"))


class Mention(NamedTuple):
    """A connective's label, and its place in a text."""

    label: str
    start: int
    end: int


def _mention(match: re.Match[str]) -> Mention:
    return Mention(BY_FORM[" ".join(match[0].lower().split())].label, *match.span())


def find_mentions(text: str) -> Iterator[Mention]:
    """The longest wins: "as if" and "as a result" are no mentions of "if" or "as"."""
    return map(_mention, _ANY.finditer(text))


def mention_at(text: str, offset: int) -> Mention | None:
    match = _ANY.match(text, offset)
    return _mention(match) if match else None


def opening_connective(sentence: str, labels: Container[str] = _MALMI) -> Mention | None:
    """Find the one of `labels` that opens `sentence`, under the comma rules of Malmi et al."""
    mention = mention_at(sentence, 0)
    if mention is not None and mention.label not in labels:  # "Then again," opens with "then".
        mention = mention_at(sentence[: mention.end].split()[0], 0)
    if mention is None or mention.label not in labels:
        return None
    if CONNECTIVES[mention.label].comma_after and not _COMMA.match(sentence, mention.end):
        return None
    if mention.label == "however" and not _CLAUSE_AFTER_HOWEVER.match(sentence, mention.end):
        return None
    return mention


def may_open_with_connective(sentence: str) -> bool:
    """Whether the first words can be a connective of any kind, comma or not."""
    marks = _OPENING_MARKS.match(sentence)
    match = _ANY.match(sentence, marks.end() if marks else 0)
    if match is None:
        return False
    if match[0].lower() in _SELDOM_LINKS:
        return _COMMA.match(sentence, match.end()) is not None
    connective = CONNECTIVES[_mention(match).label]
    return connective.joins_clauses or Position.OPENER in connective.positions
