"""Uses a dependency parse to decide which mentions are connectives, and what they join.

There is one rule for each position. The clause patterns follow the idea of Nie et al. (2019): a
subordinator marks an `advcl`, and a coordinator precedes a `conj`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from dance_plugins.discourse.complements import awaits_question, is_called_for
from dance_plugins.discourse.connection import Connection
from dance_plugins.discourse.inventory import (
    CLAUSE_CONNECTIVES,
    CONNECTIVES,
    COORDINATORS,
    Connective,
    Position,
)
from dance_plugins.discourse.mentions import Mention, find_mentions
from dance_plugins.discourse.sides import INTERJECTIONS, PAUSES
from dance_plugins.syntax.verbs import (
    heads_clause,
    is_verb,
    subject_of,
    tensed_word,
    verb_of_next_clause,
)
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

    # The head of the second side, and the word that it attaches to.
    _Heads = tuple[Token, Token | None] | None

_BREAKS = words("; : -- — – . ! ? ... …")


def find_connections(sentence: Span) -> Iterator[Connection]:
    """Find the connectives of a parsed sentence, in order."""
    for mention in find_mentions(sentence.text):
        # Also try the first word alone: in "So that was it", the connective is "so", not "so that".
        first_word = sentence.text[mention.start : mention.end].split()[0]
        readings = [mention]
        if (label := first_word.lower()) != mention.label and label in COORDINATORS:
            readings.append(Mention(label, mention.start, mention.start + len(first_word)))
        if connection := next(filter(None, (connection_at(sentence, m) for m in readings)), None):
            yield connection


def connection_at(sentence: Span, mention: Mention) -> Connection | None:
    """Return the connection for `mention`, if any. Its offsets refer to `sentence.text`."""
    offset, connective = sentence.start_char, CONNECTIVES[mention.label]
    span = sentence.doc.char_span(offset + mention.start, offset + mention.end)
    if span is None:
        return None
    for position, rule in _RULES.items():
        if position in connective.positions and (heads := rule(span, connective)):
            return Connection(connective, span, position, *heads)
    return None


def _before(span: Span) -> Span:
    return span.doc[span.sent.start : span.start]


def _after(span: Span) -> Span:
    return span.doc[span.end : span[-1].sent.end]


def _coordinator(span: Span, connective: Connective) -> _Heads:
    word, before = span[0], _before(span)
    if not before or not _after(span) or before[-1].text == "/" or _opens_question(word.nbor()):
        return None
    verb = verb_of_next_clause(word)
    if not any(map(is_verb, before)) and (verb is None or verb.dep_ != "conj"):
        return None
    if verb is not None and (word.dep_ == "cc" or word.head == verb):
        if connective.label == "for" and before[-1].text not in PAUSES:
            return None
        if verb.head.i < word.i and verb.dep_ in ("conj", "advcl"):
            return verb, verb.head
        # After a semicolon, and before "so", the parser makes the later clause the head.
        earlier = [child for child in verb.lefts if child.i < word.i and child.dep_ == "ccomp"]
        return verb, earlier[-1] if earlier else None
    if word.dep_ != "cc":
        return None
    conjunct = next((w for w in _after(span) if w.dep_ == "conj" and w.head.i < word.i), None)
    if conjunct is None:
        return None
    if is_verb(conjunct):
        # "Or" between two verbs usually introduces another description of the same action.
        is_predicate = (
            connective.label != "or" and is_verb(conjunct.head) and not _shares_its_object(conjunct)
        )
    else:  # "It was small but warm."
        is_predicate = connective.label == "but" and conjunct.tag_.startswith("JJ")
    return (conjunct, conjunct.head) if is_predicate else None


def _opens_question(word: Token) -> bool:
    """Whether `word` starts an embedded question.

    In "what we do, and why we do it", the two clauses form a single object.
    """
    return word.lower_ in ("how", "why") and word.sent[-1].text != "?"


def _shares_its_object(verb: Token) -> bool:
    """Whether two coordinated verbs share one object, as in "read and wrote letters"."""
    return verb.i - verb.head.i <= 2 and any(child.dep_ == "dobj" for child in verb.rights)


def _subordinator(span: Span, connective: Connective) -> _Heads:
    marker = span[-1]
    verb = marker.head
    # In "in case B", B attaches to the noun.
    if marker.dep_ == "pobj" and (clause := next(filter(heads_clause, marker.rights), None)):
        return clause, span.root.head
    if marker.dep_ not in ("mark", "advmod") or verb.i <= marker.i:
        return None
    subject, before = subject_of(verb), _before(span)
    if subject is not None and tensed_word(verb).i < subject.i:  # "When did it open?"
        return None
    if before and before[-1].lower_ in ("what", "than"):
        return None
    # In "as soon as B", B attaches to "soon", which attaches to the main clause.
    top = span.root if span.start <= verb.head.i < span.end else verb
    if top == verb and verb.dep_ not in ("advcl", "ROOT", "conj"):
        return None
    if top.dep_ != "advcl" and top == verb:
        return verb, None
    if top.head.i > verb.i:
        is_question = connective.label in ("if", "when") and awaits_question(top.head, verb)
        return None if is_question else (verb, top.head)
    return None if is_called_for(connective.label, before, verb, top.head) else (verb, top.head)


def _preposition(span: Span, connective: Connective) -> _Heads:
    verb = next((w for w in _after(span)[:3] if w.tag_ != "RB" and w.tag_ != "TO"), None)
    if verb is None or not is_verb(verb):
        return None
    wanted = "VB" if span[-1].nbor().tag_ == "TO" else "VBG"
    host = next((w for w in span.root.ancestors if w != verb and w not in span), None)
    return (verb, host) if verb.tag_ == wanted and host is not None and _takes(host, span) else None


def _takes(host: Token, preposition: Span) -> bool:
    """Whether the preposition can be a connective when it attaches to `host`.

    "For" and "upon" usually just modify a noun host, as in "a plan for saving money".
    """
    return is_verb(host) or preposition.text.lower() not in ("for", "upon")


def _clause_verb(span: Span) -> Token | None:
    return next(filter(is_verb, span.root.ancestors), None)


def _opener(span: Span, connective: Connective) -> _Heads:
    for word in reversed(_before(span)):
        if word.text in _BREAKS or (word.lower_ in CLAUSE_CONNECTIVES and word.lower_ != span.text):
            break
        if not (word.is_punct or word.dep_ == "intj" or word.lower_ in INTERJECTIONS):
            return None
    after = _after(span)
    if not after or after[0].text == "/" or (connective.label == "so" and _changes_topic(span)):
        return None
    verb = verb_of_next_clause(span[-1]) or next(filter(is_verb, after), None)
    if verb is None:
        return None
    if after[0].text == "," or span.root.dep_ == "cc":
        return verb, None
    # In "So many", "However long" and "In addition to", the words are part of a larger phrase.
    in_phrase = not is_verb(span.root.head) or span.root.right_edge.i >= span.end
    is_degree = connective.label == "so" and after[0].lower_ in ("many", "much", "few", "little")
    return None if in_phrase or is_degree else (verb, None)


def _changes_topic(so: Span) -> bool:
    """Whether "so" introduces a question, an answer or a new topic, as it can in speech."""
    asks = "?" in (so.sent[-1].text, so.doc[max(so.sent.start - 1, 0)].text)
    return asks or next((word.tag_ for word in _after(so) if not word.is_punct), "") == "UH"


def _parenthetical(span: Span, connective: Connective) -> _Heads:
    before, after, verb = _before(span), _after(span), _clause_verb(span)
    set_off = before and before[-1].text == "," and (not after or after[0].is_punct)
    return (verb, None) if set_off and verb is not None else None


def _adverb(span: Span, connective: Connective) -> _Heads:
    word = span.root
    is_bare = word.dep_ == "advmod" and not word.n_lefts  # Not "a year later".
    return (word.head, None) if is_bare and is_verb(word.head) else None


def _correlative(span: Span, connective: Connective) -> _Heads:
    verb = next((w for w in _after(span)[:3] if is_verb(w)), None)
    return None if verb is None else (verb, None)


# The first rule that matches determines the position.
_RULES: dict[Position, Callable[[Span, Connective], _Heads]] = {
    Position.COORDINATOR: _coordinator,
    Position.SUBORDINATOR: _subordinator,
    Position.PREPOSITION: _preposition,
    Position.OPENER: _opener,
    Position.PARENTHETICAL: _parenthetical,
    Position.ADVERB: _adverb,
    Position.CORRELATIVE: _correlative,
}
