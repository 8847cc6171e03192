"""Checks that a parsed span is a complete clause. Most checks guard against parser errors."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dance_plugins.discourse.inventory import CLAUSE_CONNECTIVES, COORDINATORS
from dance_plugins.discourse.sides import INTERJECTIONS
from dance_plugins.mining.pairs import LeftOut
from dance_plugins.syntax.verbs import heads_clause, subject_of, tensed_word
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_OBJECTS = words("dobj ccomp xcomp")
_COMPLEMENTS = _OBJECTS | words("attr acomp oprd prep advmod npadvmod agent prt dative")
_NEVER_LAST = words("cc mark det poss aux prep")
_WH_TAGS = words("WDT WP WP$ WRB")
_STRONG_SEPARATORS = words("; : -- — – ... … ! ?")
_STOPS = _STRONG_SEPARATORS | {"."}
_DASH = re.compile("--|—|-$")
_COMPARISON = re.compile(r"(?:\b(?:more|less|worse)|er)\b.* than ", re.I)
_NEED_A_COMPLEMENT = words(
    """am is are was were be been 'm 's 're have has had 've 'd do does did seem seems seemed think
    thinks thought suppose believe mean found find felt feel made make like please wish hope"""
)
# Without an object, these verbs form speech tags or asides: "he said loudly", "as you know".
_REPORTING = words(
    """say says said asked answered replied added exclaimed remarked observed continued rejoined
    declared tell mentioned noticed perceive reckon reckoned guess fancy imagine remember"""
)


def starts_cleanly(clause: Span, sentence: Span) -> bool:
    """Whether the words before `clause` confirm the parser's start boundary."""
    for token in reversed(clause.doc[sentence.start : clause.start]):
        if token.text in _STOPS or token.lower_ in CLAUSE_CONNECTIVES or token.lower_ == "that":
            return True
        if not (token.is_punct or token.dep_ == "intj" or token.lower_ in INTERJECTIONS):
            return False
    return True


def ends_cleanly(clause: Span, sentence: Span) -> bool:
    """Whether the words after `clause` confirm the parser's end boundary."""
    rest = clause.doc[clause.end : sentence.end]
    if all(token.is_punct for token in rest) or rest[0].text in _STOPS:
        return True
    if rest[0].text == ",":
        conjunct = next((token for token in rest if token.dep_ == "conj"), rest[1].head)
        return rest[1].lower_ in COORDINATORS and conjunct.tag_.startswith(("VB", "MD"))
    return rest[0].lower_ in ("and", "but") and any(
        heads_clause(token) and token.left_edge.i == clause.end + 1 for token in rest
    )


def clause_fault(clause: Span, verb: Token) -> LeftOut | None:
    """Return why `clause` is not a standalone statement or command headed by `verb`, or None."""
    inside = range(clause.start, clause.end)
    subject = subject_of(verb)
    if verb.i not in inside or (subject is not None and subject.i not in inside):
        return LeftOut.NO_TWO_CLAUSES
    if any(t != verb and t.head.i not in inside and t.dep_ != "punct" for t in clause):
        return LeftOut.NO_TWO_CLAUSES
    if any(child.dep_ == "mark" and child.i in inside for child in verb.lefts):
        return LeftOut.NO_TWO_CLAUSES
    # The parser joins the sentences of a run-on in this way.
    if any(t != verb and t.dep_ == "ccomp" and t.i < t.head.i for t in clause):
        return LeftOut.NO_TWO_CLAUSES
    if subject is not None and tensed_word(verb).i < subject.i:
        return LeftOut.QUESTION
    if subject is not None and not _can_be_subject(subject, verb):
        return LeftOut.NO_TWO_CLAUSES
    # In "A, and that B", the parser can mistake the complementizer of an earlier verb for another
    # kind of "that".
    if len(clause) > 1 and clause[0].lower_ == "that" and clause[1].tag_ == "PRP":
        return LeftOut.NO_TWO_CLAUSES
    if any(_is_question_word(token, verb) for token in clause.doc[clause.start : verb.i]):
        return LeftOut.QUESTION
    if _is_truncated(clause) or _lacks_complement(clause, verb):
        return LeftOut.INCOMPLETE
    return None


def _can_be_subject(subject: Token, verb: Token) -> bool:
    """Whether `subject` is a plausible subject of `verb`.

    A verb after "and" often shares an earlier subject, and the parser then assigns it a wrong one.
    """
    if subject.tag_.startswith(("RB", "JJR", "IN")):
        return False
    if subject.dep_ == "csubj":
        return not any(token.text == "," for token in verb.doc[subject.i : verb.i])
    singular = subject.tag_ in ("NN", "NNP") and not subject.conjuncts
    return not (singular and verb.tag_ == "VBP")


def _is_question_word(token: Token, verb: Token) -> bool:
    """Whether `token` is a wh-word of the main clause, unlike in "What he said was true"."""
    if token.tag_ not in _WH_TAGS:
        return False
    return next((head for head in token.ancestors if head.tag_.startswith("VB")), verb) == verb


def _is_truncated(clause: Span) -> bool:
    """Whether `clause` is interrupted, or ends before its last phrase is complete."""
    if len(clause) < 2 or any(t.text in _STRONG_SEPARATORS or t.dep_ == "dep" for t in clause):
        return True
    last = clause[-1]
    if last.dep_ in _NEVER_LAST or last.lower_ in ("is", "are") or _DASH.search(clause.text):
        return True
    if "not only" in clause.text and not any(token.lower_ == "but" for token in clause):
        return True
    if " than " in clause.text and not _COMPARISON.search(clause.text):
        return True
    # In "She read little, but on Sunday", the coordinator's conjunct is outside the clause.
    coordination = [token.dep_ for token in clause if token.dep_ in ("cc", "conj")]
    if coordination[-1:] == ["cc"]:
        return True
    # In "He slept, and Ada and I left", the last word is the start of the next subject.
    return [token.lower_ for token in clause[-3:-1]] == [",", "and"] and last.tag_.startswith("N")


def _lacks_complement(clause: Span, verb: Token) -> bool:
    dependents = {child.dep_ for child in verb.rights if child.i < clause.end}
    if any(child.dep_ == "expl" for child in verb.lefts):
        return not dependents & {"attr", "dobj", "xcomp"}
    if verb.lower_ in _REPORTING:
        return not dependents & _OBJECTS
    needs_complement = verb.tag_ == "MD" or verb.lower_ in _NEED_A_COMPLEMENT
    return needs_complement and not dependents & _COMPLEMENTS
