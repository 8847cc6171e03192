"""Filters the finder's connections, keeping those whose sides are two complete clauses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from dance_plugins.discourse.connection import Connection
from dance_plugins.discourse.finder import connection_at
from dance_plugins.discourse.inventory import CLAUSE_CONNECTIVES, SUBORDINATORS, Position
from dance_plugins.discourse.mentions import Mention, find_mentions
from dance_plugins.discourse.sides import PAUSES
from dance_plugins.mining.clause_checks import clause_fault, ends_cleanly, starts_cleanly
from dance_plugins.mining.pairs import LeftOut
from dance_plugins.mining.screening import may_join
from dance_plugins.syntax.verbs import heads_clause, heads_command

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


class Join(NamedTuple):
    """Two clauses that read as "first LABEL second". In "If B, A", the second clause is B."""

    label: str
    connective: Span
    first: Span
    second: Span


def find_joins(sentence: Span) -> Iterator[Join]:
    """Find each connective that joins two complete clauses of a sentence.

    # Parameters

    sentence : `Span`, required
        A sentence that an English spaCy pipeline has tagged and parsed.

    # Returns

    An iterator of `Join` tuples, with a `label` and the spans `connective`, `first` and `second`.
    """
    for mention in find_mentions(sentence.text):
        if mention.label in CLAUSE_CONNECTIVES and may_join(sentence.text, mention):
            join = join_at(sentence, mention)
            yield from [join] if isinstance(join, Join) else []


def join_at(sentence: Span, mention: Mention) -> Join | LeftOut:
    """Return the clauses that `mention` joins, or the reason for rejecting it.

    The offsets of `mention` refer to `sentence.text`.
    """
    connection = connection_at(sentence, mention)
    if connection is None or connection.position not in _CHECKS:
        return LeftOut.NO_TWO_CLAUSES
    verb, first, second = connection.main_verb, connection.first, connection.second
    if verb is None or first is None or not heads_clause(connection.verb):
        return LeftOut.NO_TWO_CLAUSES
    if not (heads_clause(verb) or heads_command(verb)) or _is_embedded(connection, verb):
        return LeftOut.NO_TWO_CLAUSES
    fault = (
        _CHECKS[connection.position](connection, first, verb)
        or clause_fault(first, verb)
        or clause_fault(second, connection.verb)
    )
    if fault is not None:
        return fault
    earlier, later = (second, first) if connection.fronted else (first, second)
    if not (starts_cleanly(earlier, sentence) and ends_cleanly(later, sentence)):
        return LeftOut.INCOMPLETE
    return Join(connection.label, connection.words, first, second)


def _is_embedded(connection: Connection, verb: Token) -> bool:
    """Whether the connection is inside a subordinate clause, where attachment errors are common."""
    if connection.fronted or connection.host is None:
        return verb.dep_ in ("relcl", "acl")
    for word in (connection.host, *connection.host.ancestors):
        if word.i >= connection.words.start or word.dep_ in ("relcl", "acl", "csubj", "pcomp"):
            return True
        if heads_clause(word) or heads_command(word):
            return word.dep_ == "advcl" or any(w.lower_ in SUBORDINATORS for w in word.lefts)
    return True


def _check_coordinated(connection: Connection, first: Span, verb: Token) -> LeftOut | None:
    if not heads_clause(verb):
        return LeftOut.NO_TWO_CLAUSES
    # In "She feared that A; and B", B is rarely part of the complement of "feared".
    if connection.words[0].nbor(-1).text == ";" and any(w.dep_ == "mark" for w in verb.lefts):
        return LeftOut.NO_TWO_CLAUSES
    return LeftOut.OTHER_CONNECTIVE if connection.is_doubled else None


def _check_subordinated(connection: Connection, first: Span, verb: Token) -> LeftOut | None:
    words, doc = connection.words, first.doc
    if connection.is_modified:
        return LeftOut.MODIFIED_CONNECTIVE
    if connection.fronted:
        start = next((w for w in doc[connection.second.end :] if not w.is_punct), doc[-1])
        broken = any(word.text in PAUSES - {","} for word in doc[words.end : first.start])
        return (
            None if _divides_clearly(doc[start.i - 1], start) and not broken else LeftOut.INCOMPLETE
        )
    # In "He chose, when she left, to stay", the main clause resumes after the subordinate clause.
    goes_on = words[0].nbor(-1).text == "," and ", to " in connection.second.text
    return LeftOut.INCOMPLETE if goes_on else None


def _divides_clearly(last: Token, first: Token) -> bool:
    """Whether the boundary between two clauses is reliable.

    Without a comma, the parser can only guess which clause a noun belongs to.
    """
    if last.is_punct:
        return True
    if last.tag_.startswith("V") and first.tag_.startswith("NN"):
        return False
    return "npadvmod" not in (first.dep_, first.head.dep_)


_CHECKS = {Position.COORDINATOR: _check_coordinated, Position.SUBORDINATOR: _check_subordinated}
