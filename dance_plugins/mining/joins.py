"""Finding the two clauses that a connective joins in a parsed sentence.

The patterns follow the idea of Nie et al. (2019): a subordinator marks an `advcl` of the main
clause, and a coordinator stands before a `conj` with a subject of its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from dance_plugins.mining.clause_checks import clause_fault, ends_cleanly, starts_cleanly
from dance_plugins.mining.clauses import (
    clause_after,
    clause_before,
    coordinate_clauses,
    drop_lead_in,
    heads_clause,
    heads_command,
    trim,
)
from dance_plugins.mining.connectives import (
    COORDINATORS,
    SUBORDINATORS,
    Mention,
    clause_connectives,
)
from dance_plugins.mining.pairs import LeftOut
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

    # The first clause and the second, each with its verb.
    _HeadedClauses = tuple[tuple[Span, Token], tuple[Span, Token]]

_TWO_WORDS = re.compile(r"\w\W+\w")
# Words that next to never open a statement: verbs, objects and relative pronouns.
_NO_CLAUSE_NEXT = re.compile(
    r"""\s+(?:[a-z]{2,}[^e\W]ed|of|him|them|me|us|who|whom|whose|which|am|is|are|was|were|be|has|have
    |had|did|will|would|shall|should|can|could|might|must|said|told|began|went|came|took|gave|made
    |put|saw|sat|stood|ran|got|felt|found|kept|held|drew|threw|knew|spoke|brought|became|fell|let
    |get|see|go|give|make|take)\b(?![-'’])""",
    re.VERBOSE,
)
PAUSES = words(", ; : -- — –")
MODIFIERS = words(
    """even only just not n't especially particularly except save than simply merely partly chiefly
    mainly largely perhaps probably ever long soon shortly immediately right as much almost
    exactly precisely"""
)
# After these, "if" and "when" open an indirect question or a relative clause.
_TAKE_A_QUESTION = words(
    "ask asks asked wonder wondered know knows knew see show doubt doubted remember care sure tell"
)
_ASKING = re.compile(r"\b(?:ask|wonder|[ie]nquire?|demand)(?:s|ed|ing)?\b", re.I)
_TELLING = re.compile(r"\b(?:tell|told|show|ask|asked) (?:me|us|him|her|them|you)$", re.I)
_SEEMING = ("seem", "look", "feel", "felt", "sound", "appear")
_TIMES = words("time times day days moment moments hour")
_COMPARISONS = words("as so such same")
_SECOND_CONNECTIVES = words("so yet therefore thus consequently hence nevertheless")


class Join(NamedTuple):
    """It reads "first LABEL second". In "If B, A" the second clause is written before the first."""

    label: str
    connective: Span
    first: Span
    second: Span


def find_joins(sentence: Span) -> Iterator[Join]:
    """Find each connective that joins two clauses of `sentence`."""
    for mention in clause_connectives(sentence.text):
        if isinstance(join := join_at(sentence, mention), Join):
            yield join


def may_join(text: str, mention: Mention) -> bool:
    """Rule out, with no parse, a connective whose neighbours leave no room for two clauses."""
    if not _TWO_WORDS.search(text, mention.end) or _NO_CLAUSE_NEXT.match(text, mention.end):
        return False
    if mention.label not in COORDINATORS:
        return True
    before = text[: mention.start].rstrip()
    # These have commoner uses, with no pause before them.
    if mention.label in ("so", "yet", "for") and not before.endswith(tuple(PAUSES)):
        return False
    return _TWO_WORDS.search(before) is not None


def join_at(sentence: Span, mention: Mention) -> Join | LeftOut:
    """Find the clauses of a connective, given by its offsets in the text of `sentence`."""
    offset = sentence.start_char
    connective = sentence.doc.char_span(offset + mention.start, offset + mention.end)
    if connective is None or not may_join(sentence.text, mention):
        return LeftOut.NO_TWO_CLAUSES
    label = mention.label
    found = _coordinated(connective) if label in COORDINATORS else _subordinated(connective, label)
    if isinstance(found, LeftOut):
        return found
    (first, first_verb), (second, second_verb) = found
    fault = clause_fault(first, first_verb) or clause_fault(second, second_verb)
    if fault is not None:
        return fault
    earlier, later = (first, second) if first.start < second.start else (second, first)
    if not (starts_cleanly(earlier, sentence) and ends_cleanly(later, sentence)):
        return LeftOut.INCOMPLETE
    return Join(label, connective, first, second)


def _coordinated(connective: Span) -> _HeadedClauses | LeftOut:
    word, doc = connective[0], connective.doc
    if word.i in (word.sent.start, word.sent.end - 1):
        return LeftOut.NO_TWO_CLAUSES
    right = verb_of_next_clause(word)
    if right is None or (word.dep_ != "cc" and word.head != right):
        return LeftOut.NO_TWO_CLAUSES
    if right.head.i < word.i and right.dep_ in ("conj", "advcl"):
        left = _governing_clause(right.head, word.i)
    else:
        # After a semicolon, and before "so", the parser makes the later clause the head.
        earlier = [c for c in right.lefts if c.i < word.i and c.dep_ == "ccomp"]
        left = _governing_clause(earlier[-1], word.i) if earlier else None
    if left is None or not heads_clause(left):
        return LeftOut.NO_TWO_CLAUSES
    # After "She feared that A; and B", B is seldom a part of the fear.
    if word.nbor(-1).text == ";" and any(child.dep_ == "mark" for child in left.lefts):
        return LeftOut.NO_TWO_CLAUSES
    if doc[word.i + 1].lower_ in _SECOND_CONNECTIVES:
        return LeftOut.OTHER_CONNECTIVE
    return (clause_before(left, word.i), left), (clause_after(right, word.i + 1), right)


def verb_of_next_clause(word: Token) -> Token | None:
    """The highest head that lies after `word` and covers the next word, if it heads a clause."""
    top = next((t for t in word.doc[word.i + 1 : word.sent.end] if t.dep_ != "punct"), None)
    if top is None:
        return None
    for ancestor in top.ancestors:
        if ancestor.i <= word.i or (heads_clause(top) and top.dep_ in ("conj", "ccomp")):
            break
        top = ancestor
    return top if heads_clause(top) else None


def _governing_clause(word: Token, end: int) -> Token | None:
    """The verb of the clause that holds `word`, or of its last equal before token `end`."""
    for verb in (word, *word.ancestors):
        if verb.i >= end or verb.dep_ in ("relcl", "acl", "csubj", "pcomp"):
            return None
        if heads_clause(verb) or heads_command(verb):
            # Inside a subordinate clause, the parser is often wrong about what hangs where.
            if verb.dep_ == "advcl" or any(child.lower_ in SUBORDINATORS for child in verb.lefts):
                return None
            last = [verb, *(other for other in coordinate_clauses(verb) if other.i < end)][-1]
            return last if last == verb or heads_clause(last) else None
    return None


def _subordinated(connective: Span, label: str) -> _HeadedClauses | LeftOut:
    marker = connective[-1]
    verb = marker.head
    opens_clause = marker.dep_ in ("mark", "advmod") and verb.i > marker.i and heads_clause(verb)
    # In "as soon as B", B hangs from "soon", and that from the main clause.
    if opens_clause and label in ("as soon as", "as long as"):
        attached = connective.root
    elif opens_clause and verb.dep_ == "advcl":
        attached = verb
    else:
        return LeftOut.NO_TWO_CLAUSES
    before = connective.doc[connective.sent.start : connective.start]
    if (before and before[-1].lower_ in MODIFIERS) or marker.nbor().lower_ in ("only", "ever"):
        return LeftOut.MODIFIED_CONNECTIVE

    if attached.head.i > verb.i:
        return _fronted(connective, verb, attached.head)
    governor = _governing_clause(attached.head, connective.start)
    if governor is None or is_selected(before, governor, label):
        return LeftOut.NO_TWO_CLAUSES
    second = clause_after(verb, connective.end, subordinate=True)
    # In "He chose, when she left, to stay", the main clause goes on after the other.
    if before[-1].text == "," and ", to " in second.text:
        return LeftOut.INCOMPLETE
    return (clause_before(governor, connective.start), governor), (second, verb)


def _fronted(connective: Span, verb: Token, main: Token) -> _HeadedClauses | LeftOut:
    """Put the clauses of "If B, A" in the order A, B."""
    if not (heads_clause(main) or heads_command(main)) or main.dep_ in ("relcl", "acl"):
        return LeftOut.NO_TWO_CLAUSES
    doc, end = connective.doc, verb.right_edge.i + 1
    first = clause_after(main, end)
    if first and not _divides_clearly(doc[first.start - 1], first[0]):
        return LeftOut.INCOMPLETE
    if first and first[0].lower_ in ("then", "yet", "however"):
        first = clause_after(main, first.start + 1)
    if any(token.text in PAUSES - {","} for token in doc[connective.end : first.start]):
        return LeftOut.INCOMPLETE
    return (drop_lead_in(first, main), main), (trim(doc[connective.end : end]), verb)


def _divides_clearly(last: Token, first: Token) -> bool:
    """With no comma between two clauses, the parser only guesses which one a noun belongs to."""
    if last.is_punct:
        return True
    if last.tag_.startswith("V") and first.tag_.startswith("NN"):
        return False
    return "npadvmod" not in (first.dep_, first.head.dep_)


def is_selected(before: Span, governor: Token, label: str) -> bool:
    """Whether earlier words call for the clause: "asked her if", "the day when", "as tall as"."""
    if label == "if" and _ASKING.search(before.text):
        return True
    if before[-1].text in PAUSES:
        return False
    if label in ("as if", "as though"):
        return before[-1].lower_.startswith(_SEEMING) or governor.lower_.startswith(_SEEMING)
    if label == "as" and any(token.lower_ in _COMPARISONS for token in before):
        return True
    # "So pale when he came that we stared."
    if len(before) > 1 and before[-2].lower_ in ("so", "as"):
        return True
    if label == "when" and before[-1].lower_ in _TIMES:
        return True
    if label in ("if", "when") and _TELLING.search(before.text):
        return True
    return label in ("if", "when", "as") and before[-1].lower_ in _TAKE_A_QUESTION
