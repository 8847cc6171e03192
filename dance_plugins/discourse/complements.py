"""Clauses that earlier words call for, and that a connective therefore does not join to them.

"Nobody remembered when it opened" holds a question, and "the day when it opened" a relative clause.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dance_plugins.discourse.sides import PAUSES
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


def _forms(stems: str, irregular: str) -> frozenset[str]:
    endings = ("", "e", "s", "es", "ed", "ing")
    return words(irregular) | {stem + ending for stem in stems.split() for ending in endings}


# With no object of their own, these take a question.
_TAKE_A_QUESTION = _forms(
    """ask wonder know see show doubt remember car tell forget recall recollect decid determin
    guess learn discover notic understand explain mention check consider imagin predict foresee
    matter mind settl say hear find ascertain confirm reveal specif calculat debat question test""",
    """knew known saw seen shown told forgot forgotten learnt understood said heard found sure
    unsure certain uncertain clear unclear unknown doubtful idea notion clue specify specified
    specifies""",
)
# These take a listener, and then a question.
_TAKE_A_LISTENER = _forms("ask tell show inform remind teach", "told shown taught")
_ASKING = re.compile(r"\b(?:ask|wonder|[ie]nquire?|demand)(?:s|ed|ing)?\b", re.I)
_SEEMING = ("seem", "look", "feel", "felt", "sound", "appear")
_TIMES = words("time times day days moment moments hour")
_COMPARISONS = words("as so such same")
_COPULAS = words("is was 's ’s be been are were")
_OBJECTS = words("dobj ccomp xcomp oprd attr acomp")


def is_called_for(label: str, before: Span, verb: Token, governor: Token) -> bool:
    """Whether `before` calls for the clause of `verb`, which hangs from that of `governor`."""
    if not before:
        return False
    if label == "if" and _ASKING.search(before.text):
        return True
    if before[-1].text in PAUSES:
        return False
    if label == "because" and before[-1].lower_ in _COPULAS:
        return True
    if label in ("as if", "as though", "like"):
        return before[-1].lower_.startswith(_SEEMING) or governor.lower_.startswith(_SEEMING)
    if label == "as" and any(token.lower_ in _COMPARISONS for token in before):
        return True
    # "So pale when he came that we stared."
    if len(before) > 1 and before[-2].lower_ in ("so", "as"):
        return True
    if label == "when" and before[-1].lower_ in _TIMES:
        return True
    if label == "as":
        return before[-1].lower_ in _TAKE_A_QUESTION
    last = before[-1]
    leading = (word for word in (last, *last.ancestors) if before.start <= word.i <= last.i)
    return label in ("if", "when") and any(awaits_question(word, verb) for word in leading)


def awaits_question(word: Token, verb: Token) -> bool:
    """Whether `word` takes a question, and has nothing but the clause of `verb` to be one."""
    if word.lower_ not in _TAKE_A_QUESTION and word.lower_ not in _TAKE_A_LISTENER:
        return False
    children = [child for child in word.children if child != verb and child.dep_ != "punct"]
    objects = [child for child in children if child.dep_ in _OBJECTS]
    if word.lower_ in _TAKE_A_LISTENER:
        return sum(c.dep_ in _OBJECTS or c.dep_ == "dative" for c in children) <= 1 and all(
            child.dep_ == "dobj" for child in objects
        )
    # "The theft was discovered when" has its object as the subject, and "cared for it" a phrase.
    passive = any(child.dep_ == "nsubjpass" and child.lower_ != "it" for child in children)
    phrase = any(child.dep_ == "prep" and child.lower_ not in ("to", "at") for child in children)
    return not (objects or passive or (phrase and word.tag_.startswith("VB")))
