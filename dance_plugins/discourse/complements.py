"""Detects clauses that complement or modify an earlier word, and so are not discourse arguments.

For example, "Nobody remembered when it opened" contains an embedded question, and "the day when it
opened" contains a relative clause.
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


# These words take an embedded question if they have no other object.
_TAKE_A_QUESTION = _forms(
    """ask wonder know see show doubt remember car tell forget recall recollect decid determin
    guess learn discover notic understand explain mention check consider imagin predict foresee
    matter mind settl say hear find ascertain confirm reveal specif calculat debat question test""",
    """knew known saw seen shown told forgot forgotten learnt understood said heard found sure
    unsure certain uncertain clear unclear unknown doubtful idea notion clue specify specified
    specifies""",
)
# These verbs take an addressee followed by an embedded question.
_TAKE_AN_ADDRESSEE = _forms("ask tell show inform remind teach", "told shown taught")
_ASKING = re.compile(r"\b(?:ask|wonder|[ie]nquire?|demand)(?:s|ed|ing)?\b", re.I)
_SEEMING = ("seem", "look", "feel", "felt", "sound", "appear")
_TIMES = words("time times day days moment moments hour")
_COMPARISONS = words("as so such same")
_COPULAS = words("is was 's ’s be been are were")
_OBJECTS = words("dobj ccomp xcomp oprd attr acomp")


def is_called_for(label: str, before: Span, verb: Token, governor: Token) -> bool:
    """Whether the clause of `verb` complements or modifies a word in `before`.

    `governor` is the head that the clause attaches to.
    """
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
    """Whether `word` takes an embedded question, and only the clause of `verb` can be it."""
    if word.lower_ not in _TAKE_A_QUESTION and word.lower_ not in _TAKE_AN_ADDRESSEE:
        return False
    children = [child for child in word.children if child != verb and child.dep_ != "punct"]
    objects = [child for child in children if child.dep_ in _OBJECTS]
    if word.lower_ in _TAKE_AN_ADDRESSEE:
        return sum(c.dep_ in _OBJECTS or c.dep_ == "dative" for c in children) <= 1 and all(
            child.dep_ == "dobj" for child in objects
        )
    # The complement may already be present as a passive subject ("The theft was discovered when")
    # or as a prepositional phrase ("cared for it").
    passive = any(child.dep_ == "nsubjpass" and child.lower_ != "it" for child in children)
    phrase = any(child.dep_ == "prep" and child.lower_ not in ("to", "at") for child in children)
    return not (objects or passive or (phrase and word.tag_.startswith("VB")))
