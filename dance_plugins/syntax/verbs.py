"""Helpers for verbs and their clauses, based on spaCy's English tags and dependencies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.syntax.clause import SUBJECT_RELATIONS
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_AUXILIARIES = words("aux auxpass")
FINITE_TAGS = words("VBD VBP VBZ MD")


def subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.children if child.dep_ in SUBJECT_RELATIONS), None)


def tensed_word(verb: Token) -> Token:
    return next((child for child in verb.lefts if child.dep_ in _AUXILIARIES), verb)


def heads_clause(verb: Token) -> bool:
    """Whether `verb` is finite and has its own subject."""
    return tensed_word(verb).tag_ in FINITE_TAGS and subject_of(verb) is not None


def heads_command(verb: Token) -> bool:
    """Whether `verb` is an imperative that heads its sentence: "Come in", "Do not wait"."""
    return (
        verb.tag_ == "VB"
        and verb.dep_ == "ROOT"
        and subject_of(verb) is None
        and all(child.lower_ == "do" for child in verb.lefts if child.dep_ in _AUXILIARIES)
    )


def coordinate_clauses(verb: Token) -> Iterator[Token]:
    """Yield the heads of the later clauses that are coordinated with that of `verb`, in order."""
    for child in verb.rights:
        if child.dep_ in ("conj", "parataxis"):
            if subject_of(child) is not None:
                yield child
            yield from coordinate_clauses(child)


def is_verb(word: Token) -> bool:
    return word.tag_.startswith(("VB", "MD"))


def verb_of_next_clause(word: Token) -> Token | None:
    """Return the highest head after `word` that dominates the next word, if it heads a clause."""
    top = next((t for t in word.doc[word.i + 1 : word.sent.end] if t.dep_ != "punct"), None)
    if top is None:
        return None
    for ancestor in top.ancestors:
        if ancestor.i <= word.i or (heads_clause(top) and top.dep_ in ("conj", "ccomp")):
            break
        top = ancestor
    return top if heads_clause(top) else None


def is_simple(clause: Span) -> bool:
    """Whether `clause` contains no other clause: it has at most one subject and one finite verb."""
    subjects = {token.head.i for token in clause if token.dep_ in SUBJECT_RELATIONS}
    tensed = sum(token.tag_ in FINITE_TAGS for token in clause)
    return len(subjects) <= 1 and tensed <= 1
