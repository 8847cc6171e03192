"""The connectives, and finding them in plain text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dance_plugins.text.word_lists import any_of

# These stand between their clauses.
COORDINATORS = ("and", "but", "or", "so", "yet", "for")
# These open a clause, which may come before or after the main one.
SUBORDINATORS = (
    *("because", "if", "when", "before", "though", "although", "while", "after", "as", "since"),
    *("unless", "until", "whereas", "whenever", "once", "so that", "even though", "even if"),
    *("as if", "as though", "as soon as", "as long as"),
)
CLAUSE_CONNECTIVES = COORDINATORS + SUBORDINATORS
CLAUSE_CONNECTIVE_SETS = {
    "books5": ("and", "but", "if", "because", "when"),
    "books8": ("and", "but", "if", "because", "when", "before", "though", "so"),
    "all": CLAUSE_CONNECTIVES,
}

# Table 1 of Malmi et al. (2018). True where a comma must follow, to rule out "Instead of" and such.
SENTENCE_CONNECTIVES = {
    "however": False,
    "for example": False,
    "and": False,
    "meanwhile": True,
    "therefore": False,
    "finally": True,
    "nevertheless": False,
    "instead": True,
    "moreover": False,
    "then": True,
    "on the other hand": False,
    "in particular": True,
    "indeed": True,
    "overall": True,
    "in other words": False,
    "rather": True,
    "by contrast": True,
    "by then": False,
    "otherwise": True,
}
# Not labels, but a sentence that opens with one is no example of "no connective" either.
_OTHER_SENTENCE_CONNECTIVES = re.split(
    r",\s+",
    """accordingly, additionally, afterward, afterwards, again, all in all, also, alternately,
    alternatively, anyway, at last, at the same time, besides, by comparison, consequently,
    conversely, despite that, despite this, earlier, else, equally, even so, eventually, firstly,
    for instance, for that reason, for this reason, further, furthermore, hence, in addition,
    in any case, in any event, in comparison, in conclusion, in consequence, in contrast, in effect,
    in fact, in general, in short, in sum, in summary, in the end, in the meantime, in turn, lastly,
    later, likewise, meantime, namely, next, nonetheless, nor, notably, notwithstanding, now that,
    on the contrary, on the one hand, on the whole, plus, previously, regardless, secondly,
    separately, similarly, simultaneously, specifically, still, subsequently, that is, that said,
    thereafter, thereby, thereupon, thirdly, thus, till, to this end, ultimately, whilst""",
)


_WORD_END = r"(?![^\W_]|['’-]\w)"
_CLAUSE_CONNECTIVE = re.compile(
    rf"(?<![^\W_])(?<!\w-)(?a:{any_of(CLAUSE_CONNECTIVES)}){_WORD_END}", re.I
)
_SENTENCE_CONNECTIVE = re.compile(
    rf"(?a:{any_of(SENTENCE_CONNECTIVES)}){_WORD_END}(?=(?P<comma>\s*,)?)", re.I
)
# At the start of a sentence, "for" is nearly always a preposition.
_KNOWN = {*SENTENCE_CONNECTIVES, *_OTHER_SENTENCE_CONNECTIVES, *CLAUSE_CONNECTIVES} - {"for"}
_KNOWN_OPENING = re.compile(
    rf"""[\s_"'“‘(\[]*(?!instead\s+of\b|rather\s+than\b)
    (?:(?:{any_of(_KNOWN)}){_WORD_END}|(?:first|second|third|last),)""",
    re.I | re.VERBOSE,
)
# "However long it takes" has an adjective or an adverb next; the connective has a clause.
_CLAUSE_AFTER_HOWEVER = re.compile(
    r"""\s*[,;:]|\s+(?:[A-Z\d"“]|(?:the|an?|this|that|these|those|there|it|its|he|she|they|we|his|her
    |their|some|most|no|not|all|other|such|only|in|on|at|by|for|with|from|to|during|due|despite
    |under|unlike|according)\b)""",
    re.VERBOSE,
)


class Mention(NamedTuple):
    """A connective's label, and its place in a text."""

    label: str
    start: int
    end: int


def _mention(match: re.Match[str]) -> Mention:
    return Mention(" ".join(match[0].lower().split()), *match.span())


def clause_connectives(text: str) -> Iterator[Mention]:
    """Find the words that may join clauses. The longest wins: "as if" is no mention of "if"."""
    return map(_mention, _CLAUSE_CONNECTIVE.finditer(text))


def opening_connective(sentence: str) -> Mention | None:
    """Find the one of `SENTENCE_CONNECTIVES` that opens `sentence`, under the comma rules."""
    match = _SENTENCE_CONNECTIVE.match(sentence)
    if match is None:
        return None
    mention = _mention(match)
    if SENTENCE_CONNECTIVES[mention.label] and not match["comma"]:
        return None
    if mention.label == "however" and not _CLAUSE_AFTER_HOWEVER.match(sentence, mention.end):
        return None
    return mention


def may_open_with_connective(sentence: str) -> bool:
    """Whether the first words can be a connective of any kind, label or not, comma or not."""
    return _KNOWN_OPENING.match(sentence) is not None
