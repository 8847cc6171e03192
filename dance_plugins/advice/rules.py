"""The rules by name, and how sure each level of eagerness must be."""

from collections.abc import Iterable
from typing import NamedTuple

from dance_plugins.errors import DanceError

LEVELS = ("cautious", "normal", "eager")
SURENESS = dict(zip(LEVELS, ("very likely", "likely", "possible"), strict=True))
"""In words, for advice that this level is the first to give."""


class Rule(NamedTuple):
    finds: str
    first_level: str
    """It is silent at a more cautious one."""


RULES = {
    "comma-splice": Rule("two sentences joined by a comma", "cautious"),
    "adverb-as-conjunction": Rule("a word such as “however” joining two clauses", "cautious"),
    "conjunction-as-adverb": Rule("a word such as “although” standing alone", "cautious"),
    "doubled-link": Rule("two connectives for one link", "cautious"),
    "fragment": Rule("a subordinate clause left as a sentence", "cautious"),
    "wrong-complement": Rule("a connective with the wrong kind of words after it", "cautious"),
    "misformed-phrase": Rule("a linking phrase that is not quite English", "cautious"),
    "misused-phrase": Rule("a set phrase that does not fit what it links", "normal"),
    "wrong-connective": Rule("a connective between clauses that does not fit", "cautious"),
    "wrong-opener": Rule("a link between sentences that does not fit", "cautious"),
    "repeated-opener": Rule("the same opener again and again", "eager"),
    "paragraph-opener": Rule("a link to the paragraph before that does not fit", "eager"),
    "needless-link": Rule("an opener where no link is needed", "eager"),
    "missing-link": Rule("two sentences that may need a link", "eager"),
}


def active_rules(eagerness: str, without: Iterable[str] = ()) -> list[str]:
    if eagerness not in LEVELS:
        raise DanceError(f"eagerness is one of {', '.join(LEVELS)}, not {eagerness!r}")
    without = [without] if isinstance(without, str) else list(without)
    if unknown := [name for name in without if name not in RULES]:
        raise DanceError(f"there is no rule {unknown[0]!r}; the rules are {', '.join(RULES)}")
    return [
        n for n, rule in RULES.items() if reaches(eagerness, rule.first_level) and n not in without
    ]


def reaches(eagerness: str, level: str) -> bool:
    return LEVELS.index(eagerness) >= LEVELS.index(level)
