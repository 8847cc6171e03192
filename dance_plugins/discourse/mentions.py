"""Finds the words in a text that may be connectives, without parsing it."""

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
# The connective "however" is followed by a clause. In "However long it takes", an adjective or an
# adverb follows instead.
_CLAUSE_AFTER_HOWEVER = re.compile(
    r"""\s*[,;:]|\s+(?:[A-Z\d"“]|(?:the|an?|this|that|these|those|there|it|its|he|she|they|we|his|her
    |their|some|most|no|not|all|other|such|only|in|on|at|by|for|with|from|to|during|due|despite
    |under|unlike|according)\b)""",
    re.VERBOSE,
)
# At the start of a sentence, these words are rarely connectives unless a comma follows.
_RARELY_CONNECTIVES = words("for like cause cos first second third last")
_MALMI = frozenset(label_set("malmi"))


class Mention(NamedTuple):
    """A connective's label and its character offsets in a text."""

    label: str
    start: int
    end: int


def _mention(match: re.Match[str]) -> Mention:
    return Mention(BY_FORM[" ".join(match[0].lower().split())].label, *match.span())


def find_mentions(text: str) -> Iterator[Mention]:
    """Yield the longest matches, so "as if" is not also a mention of "as" or "if"."""
    return map(_mention, _ANY.finditer(text))


def mention_at(text: str, offset: int) -> Mention | None:
    match = _ANY.match(text, offset)
    return _mention(match) if match else None


def opening_connective(sentence: str, labels: Container[str] | None = None) -> Mention | None:
    """Find the connective at the start of a sentence, without parsing it.

    This follows the comma rules of Malmi et al. (2018): some connectives count only if a comma
    follows, so "Instead," matches but "Instead of" does not.

    # Parameters

    sentence : `str`, required
        The text of one sentence. The connective must start at its first character.
    labels : `Container[str]`, optional (default = `None`)
        The labels of the connectives to look for. By default, those of Malmi et al.

    # Returns

    A `Mention` with the connective's `label` and its `start` and `end` offsets, or `None`.
    """
    labels = _MALMI if labels is None else labels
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
    """Whether the sentence may start with a connective of any kind, with or without a comma."""
    marks = _OPENING_MARKS.match(sentence)
    match = _ANY.match(sentence, marks.end() if marks else 0)
    if match is None:
        return False
    if match[0].lower() in _RARELY_CONNECTIVES:
        return _COMMA.match(sentence, match.end()) is not None
    connective = CONNECTIVES[_mention(match).label]
    return connective.joins_clauses or Position.OPENER in connective.positions
