"""Finds the boundaries of the clause on each side of a connective."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dance_plugins.discourse.inventory import CLAUSE_CONNECTIVES
from dance_plugins.syntax.verbs import coordinate_clauses, subject_of
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_SEPARATORS = words(", ; : . ! ? - -- — – ... …")
PAUSES = words(", ; : -- — –")
INTERJECTIONS = words("oh o ah well why yes no nay now sir madam ma'am")


def clause_before(verb: Token, end: int) -> Span:
    """Return the clause of `verb` up to token `end`, without words that link to earlier text."""
    doc, start = verb.doc, verb.left_edge.i
    for child in verb.lefts:
        # In a run-on, the parser attaches the earlier sentence to the later one.
        if child.dep_ in ("ccomp", "parataxis") and child.i < (subject_of(verb) or verb).i:
            start = child.right_edge.i + 1
    start = max([start, *(t.i + 1 for t in doc[start : verb.i] if t.text in (";", ":"))])
    return drop_lead_in(doc[start:end], verb)


def clause_after(verb: Token, start: int, subordinate: bool = False) -> Span:
    """Return the clause of `verb` from token `start`, without clauses coordinated with it."""
    doc = verb.doc
    end = min([verb.right_edge.i + 1, *(other.left_edge.i for other in coordinate_clauses(verb))])
    for token in doc[verb.i : end]:
        # In "He sat when she came, and lit his pipe", the parser wrongly attaches "lit" to "came".
        new_predicate = token.dep_ == "cc" and token.head == verb and token.nbor(-1).text == ","
        if (subordinate and new_predicate) or token.text in (";", ":"):
            end = token.i
            break
    while end > verb.i + 1 and (doc[end - 1].dep_ == "cc" or doc[end - 1].text in _SEPARATORS):
        end -= 1
    return trim(doc[start:end])


def drop_lead_in(clause: Span, verb: Token) -> Span:
    """Remove leading words, such as "But", "Well," or "that", that link to earlier text."""
    start = clause.start
    while start < min(verb.i, clause.end) and _is_lead_in(clause.doc[start], verb):
        start += 1
    return trim(clause.doc[start : clause.end])


def _is_lead_in(token: Token, verb: Token) -> bool:
    if token.text in _SEPARATORS or token.dep_ in ("cc", "intj"):
        return True
    if token.lower_ in INTERJECTIONS and token.nbor().text in (",", "!"):
        return True
    ties = token.lower_ in CLAUSE_CONNECTIVES or token.lower_ == "that"
    return ties and token.head == verb and token.dep_ in ("mark", "advmod")


def trim(span: Span) -> Span:
    """Remove separating punctuation from both ends of `span`."""
    kept = [token.i for token in span if token.text not in _SEPARATORS]
    return span.doc[kept[0] : kept[-1] + 1] if kept else span[:0]
