"""Which clauses of a sentence could stand alone. A parser is often wrong about faulty text, so
these look at a clause's own words more than at where it hangs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dance_plugins.syntax.verbs import heads_clause, heads_command, subject_of, tensed_word
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_WH_TAGS = words("WDT WP WP$ WRB")
_FREE = words("ROOT conj ccomp parataxis advcl dep")
_SUBORDINATING = words(
    """although though because if unless whereas while whilst when whenever since once until as
    after before whether despite provided given no now lest where wherever whatever than"""
)


def first_word(verb: Token) -> Token:
    """Of the clause of `verb`, without an earlier clause that the parser hangs from it."""
    subject = subject_of(verb) or verb
    start = verb.left_edge.i
    for child in verb.lefts:
        if child.dep_ in ("ccomp", "parataxis") and child.i < subject.i:
            start = child.right_edge.i + 1
    return next(
        word for word in verb.doc[min(start, verb.i) :] if not word.is_punct or word == verb
    )


def is_subordinate(verb: Token) -> bool:
    """Whether the clause of `verb` has a word that ties it to another, or is a part of one."""
    if verb.dep_ not in _FREE:
        return True
    for child in verb.lefts:
        if child.dep_ == "mark" or (child.dep_ not in _FREE | {"csubj"} and _has_wh_word(child)):
            return True
    subject = subject_of(verb)
    if verb.dep_ == "advcl":
        opening = first_word(verb)
        earlier = verb.doc[max(opening.i - 1, 0)]
        inverted = subject is not None and tensed_word(verb).i < subject.i
        return inverted or not _SUBORDINATING.isdisjoint((opening.lower_, earlier.lower_))
    if verb.dep_ == "ccomp":
        return verb.head.i < verb.i and verb.doc[first_word(verb).i - 1].text not in ",;"
    return verb.dep_ == "conj" and verb.head.tag_[0] in "VM" and is_subordinate(verb.head)


def _has_wh_word(phrase: Token) -> bool:
    return phrase.tag_ in _WH_TAGS or any(
        _has_wh_word(child) for child in phrase.children if not child.tag_.startswith("VB")
    )


def main_clauses(doc: Doc) -> list[Token]:
    """The verb of each statement or command that could be a sentence."""
    return [
        word
        for word in doc
        if (heads_clause(word) or heads_command(word))
        and not is_subordinate(word)
        and not _is_inside(word)
    ]


def _is_inside(verb: Token) -> bool:
    """Whether it lies in a relative clause or a subject."""
    return any(head.dep_ in ("relcl", "acl", "csubj", "pcomp") for head in verb.ancestors)
