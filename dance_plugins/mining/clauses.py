"""Where a clause begins and ends in a dependency parse.

Only tags and dependencies are read, with the labels of spaCy's English pipelines.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.mining.connectives import CLAUSE_CONNECTIVES
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_SUBJECTS = words("nsubj nsubjpass csubj csubjpass expl")
_AUXILIARIES = words("aux auxpass")
_FINITE_TAGS = words("VBD VBP VBZ MD")
_SEPARATORS = words(", ; : . ! ? - -- — – ... …")
INTERJECTIONS = words("oh o ah well why yes no nay now sir madam ma'am")


def subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.children if child.dep_ in _SUBJECTS), None)


def tensed_word(verb: Token) -> Token:
    return next((child for child in verb.lefts if child.dep_ in _AUXILIARIES), verb)


def heads_clause(verb: Token) -> bool:
    """Whether `verb` has a tense and a subject of its own."""
    return tensed_word(verb).tag_ in _FINITE_TAGS and subject_of(verb) is not None


def heads_command(verb: Token) -> bool:
    """Whether `verb` is an imperative that heads its sentence: "Come in", "Do not wait"."""
    return (
        verb.tag_ == "VB"
        and verb.dep_ == "ROOT"
        and subject_of(verb) is None
        and all(child.lower_ == "do" for child in verb.lefts if child.dep_ in _AUXILIARIES)
    )


def coordinate_clauses(verb: Token) -> Iterator[Token]:
    """The heads of the clauses that follow that of `verb` as its equals, in order."""
    for child in verb.rights:
        if child.dep_ in ("conj", "parataxis"):
            if subject_of(child) is not None:
                yield child
            yield from coordinate_clauses(child)


def clause_before(verb: Token, end: int) -> Span:
    """The clause of `verb` that runs up to token `end`, without what ties it to earlier text."""
    doc, start = verb.doc, verb.left_edge.i
    for child in verb.lefts:
        # The parser hangs an earlier sentence of a run-on from the later one.
        if child.dep_ in ("ccomp", "parataxis") and child.i < (subject_of(verb) or verb).i:
            start = child.right_edge.i + 1
    start = max([start, *(t.i + 1 for t in doc[start : verb.i] if t.text in (";", ":"))])
    return drop_lead_in(doc[start:end], verb)


def clause_after(verb: Token, start: int, subordinate: bool = False) -> Span:
    """The clause of `verb` from token `start`, without the clauses that are joined on to it."""
    doc = verb.doc
    end = min([verb.right_edge.i + 1, *(other.left_edge.i for other in coordinate_clauses(verb))])
    for token in doc[verb.i : end]:
        # In "He sat when she came, and lit his pipe", the parser has her light the pipe.
        new_predicate = token.dep_ == "cc" and token.head == verb and token.nbor(-1).text == ","
        if (subordinate and new_predicate) or token.text in (";", ":"):
            end = token.i
            break
    while end > verb.i + 1 and (doc[end - 1].dep_ == "cc" or doc[end - 1].text in _SEPARATORS):
        end -= 1
    return trim(doc[start:end])


def drop_lead_in(clause: Span, verb: Token) -> Span:
    """Drop the "But", "Well," or "that" with which `clause` is tied to earlier text."""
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
    """Drop the punctuation that parts `span` from its neighbours."""
    kept = [token.i for token in span if token.text not in _SEPARATORS]
    return span.doc[kept[0] : kept[-1] + 1] if kept else span[:0]


def is_simple(clause: Span) -> bool:
    """Whether `clause` holds no other: it has one subject at most, and one tensed verb."""
    subjects = {token.head.i for token in clause if token.dep_ in _SUBJECTS}
    tensed = sum(token.tag_ in _FINITE_TAGS for token in clause)
    return len(subjects) <= 1 and tensed <= 1
