"""The connectives that join two clauses of a sentence, and what else could stand there.

The miner drops every doubtful pair. Here the aim is to miss few, so the rules ask only for a
clause on each side, and the sides are all of the sentence before and after the connective.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dance_plugins.advice.casing import in_case_of
from dance_plugins.advice.lexicon import (
    AFTER_COMMA,
    CLAUSES,
    LEXICONS,
    OFFERED_COORDINATORS,
    OFFERED_SUBORDINATORS,
)
from dance_plugins.advice.results import Edit
from dance_plugins.advice.site import Site, nearest_words
from dance_plugins.mining.clauses import heads_clause, heads_command, subject_of, tensed_word
from dance_plugins.mining.connectives import COORDINATORS, SUBORDINATORS, clause_connectives
from dance_plugins.mining.joins import MODIFIERS, PAUSES, is_selected, verb_of_next_clause
from dance_plugins.text.prose import Prose
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

# "And yet", "but rather": the two words are one connective.
_SECOND_WORDS = words(
    """so yet then therefore thus consequently hence nevertheless however also rather instead still
    that not nor neither though although only even whether"""
)
_CORRELATIVE = re.compile(r"\bnot (?:only|just|merely|simply)\b|\b(?:both|between)\b[^,;]*$", re.I)
_UNREAL = re.compile(r"\bwould|['’]d\b")
_EMBEDDED = ("advcl", "relcl", "acl", "csubj", "csubjpass", "pcomp")
_PURPOSE = words("can could may might would will ca wo")
_ASIDES = ("appos", "relcl", "acl", "advcl", "parataxis", "prep", "npadvmod", "advmod")


def clause_sites(essay: str, sentence: Prose, doc: Doc) -> Iterator[Site]:
    mentions = list(clause_connectives(sentence.text))
    # A second "but" or "because" in one sentence reads badly.
    taken = {mention.label for mention in mentions} - {"and"}
    for label, start, end in mentions:
        connective = doc.char_span(start, end)
        if label not in LEXICONS[CLAUSES].senses or connective is None:
            continue
        if connective.end == len(doc) or not sentence.is_editable(start, end):
            continue
        verb = _coordinated(connective) if label in COORDINATORS else _subordinated(connective)
        if verb is None:
            continue
        fronted = label in SUBORDINATORS and _attachment(connective, verb).head.i > verb.i
        halves = _fronted_halves(connective, verb) if fronted else _halves(connective, verb, label)
        if halves is None:
            continue
        first, second = nearest_words(*halves)
        if not all(re.search(r"\w", side) for side in (first, second)):
            continue
        offers = OFFERED_SUBORDINATORS if fronted else _offers(connective, verb, label)
        # With no condition, the tenses of "If we had left, we would be home" have to change.
        if label == "if" and _UNREAL.search(sentence.text):
            offers = ()
        edits = {
            offer: _edit(essay, sentence, connective, offer, fronted)
            for offer in offers
            if offer not in taken
        }
        spans = sentence.span(start, end), sentence.span(0, len(sentence.text))
        yield Site(CLAUSES, label, *spans, first, second, edits, fronted)


def _coordinated(connective: Span) -> Token | None:
    """The verb of the clause after a coordinator."""
    word = connective[0]
    if word.i == 0 or word.nbor().lower_ in _SECOND_WORDS or word.nbor(-1).lower_ in COORDINATORS:
        return None
    verb = verb_of_next_clause(word)
    subject = None if verb is None else subject_of(verb)
    if verb is None or subject is None or subject.i < word.i or subject.tag_ == "WDT":
        return None
    if word.lower_ in ("and", "but"):
        is_link = word.dep_ == "cc" and not _CORRELATIVE.search(word.doc[: word.i].text)
        return verb if is_link else None
    after_pause = word.nbor(-1).text in PAUSES
    if word.dep_ != "cc" and word.head != verb:
        return None
    # With no pause, "so we could see" gives a purpose.
    plain_so = word.lower_ == "so" and tensed_word(verb).lower_ not in _PURPOSE
    return verb if after_pause or plain_so else None


def _subordinated(connective: Span) -> Token | None:
    """The verb of the clause that a subordinator opens."""
    marker = connective[-1]
    verb = marker.head
    if not (marker.dep_ in ("mark", "advmod") and verb.i > marker.i and heads_clause(verb)):
        return None
    if connective.start and connective[0].nbor(-1).lower_ in MODIFIERS:
        return None
    if marker.nbor().lower_ in ("only", "ever", "of") or (subject_of(verb) or verb).i > verb.i:
        return None
    return verb if verb.dep_ == "advcl" else None


def _attachment(connective: Span, verb: Token) -> Token:
    """What hangs from the main clause. In "as soon as B", B hangs from "soon"."""
    return verb.head if connective.start <= verb.head.i < connective.end else verb


def _halves(connective: Span, verb: Token, label: str) -> tuple[str, str] | None:
    doc = connective.doc
    before = doc[: connective.start]
    if not any(heads_clause(token) or heads_command(token) for token in before):
        return None
    if label in SUBORDINATORS:
        # "It is because B", and "A and because B", where the clause is no longer A's own.
        bound = before[-1].lower_ in (*COORDINATORS, *SUBORDINATORS, "that", "like", "(")
        if bound or _is_copula(before[-1]) or is_selected(before, verb.head, label):
            return None
    return before.text, doc[connective.end :].text


def _is_copula(word: Token) -> bool:
    return word.lower_ in ("is", "was", "'s", "’s", "be", "been", "are", "were")


def _fronted_halves(connective: Span, verb: Token) -> tuple[str, str] | None:
    doc, main = connective.doc, _attachment(connective, verb).head
    rest = doc[verb.right_edge.i + 1 :]
    opening = next((token for token in rest if not token.is_punct), None)
    if opening is None or not (heads_clause(main) or heads_command(main)):
        return None
    # In "If B, then A" and "Although B, yet A", the second word would have to change too.
    if opening.lower_ in ("then", *COORDINATORS) or (subject_of(main) or main).i < verb.i:
        return None
    return rest.text, doc[connective.end : rest.start].text


def _offers(connective: Span, verb: Token, label: str) -> Sequence[str]:
    above = list(verb.ancestors)
    if label in COORDINATORS:
        asks = connective.doc[-1].text == "?" or (subject_of(verb) or verb).i > tensed_word(verb).i
        if asks or any(token.dep_ in _EMBEDDED for token in above):
            return OFFERED_COORDINATORS
        opens_with_clause = connective[-1].nbor().lower_ in SUBORDINATORS
        return (
            *OFFERED_COORDINATORS,
            *(["because"] if opens_with_clause else OFFERED_SUBORDINATORS),
        )
    # A coordinator needs a whole main clause before it.
    whole = all(token.dep_ not in _EMBEDDED and token.i < connective.start for token in above)
    ends = verb.right_edge.i >= len(verb.doc) - 2 and verb.doc[-1].text != "?"
    return (*(OFFERED_COORDINATORS if whole and ends else ()), *OFFERED_SUBORDINATORS)


def _edit(essay: str, sentence: Prose, connective: Span, offer: str, fronted: bool) -> Edit:
    """Put `offer` in place of `connective`, with the comma that it takes. Spaces stay."""
    start, end = sentence.span(connective.start_char, connective.end_char)
    word = in_case_of(connective.text, offer)
    if fronted:
        return Edit(start, end, word)
    previous = connective[0].nbor(-1)
    last = previous.idx + len(previous) - 1
    at = sentence.offsets[last]
    if previous.text in (",", ";") and not sentence.protected[last]:
        mark = "," if offer in AFTER_COMMA or _closes_aside(previous) else ""
        if previous.text == ";" and offer in COORDINATORS:
            mark = ";"
        if mark != previous.text:
            gap = essay[at + 1 : start]
            return Edit(at, end, mark + (gap if previous.whitespace_ else f"{gap} ") + word)
    elif offer in AFTER_COMMA and not _ends_in_pause(sentence.text[: last + 1]):
        space = sentence.offsets[last + 1]  # After any markup that closes the word.
        return Edit(space, end, f",{essay[space:start]}{word}")
    return Edit(start, end, word)


def _ends_in_pause(text: str) -> bool:
    return text.rstrip("\"'”’").endswith((*PAUSES, "-", "…", "..."))


def _closes_aside(comma: Token) -> bool:
    """As in "She met Tom, the baker, and they left", where the comma has to stay."""
    word = comma.nbor(-1)
    for head in (word, *word.ancestors):
        edge = head.left_edge
        opened = edge.text == "," or (edge.i > 0 and edge.nbor(-1).text == ",")
        if head.i < comma.i and head.dep_ in _ASIDES and opened:
            return True
    return False
