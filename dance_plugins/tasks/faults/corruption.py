"""Planting linking faults in clean paragraphs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from dance_plugins.discourse.finder import find_connections
from dance_plugins.syntax.casing import in_mid_sentence
from dance_plugins.syntax.pipelines import borrowed_parser, parse_sentences
from dance_plugins.syntax.verbs import is_verb, subject_of
from dance_plugins.tasks.faults.draft import (
    Chance,
    Draft,
    TaggedText,
    Word,
    set_mark,
)
from dance_plugins.tasks.faults.fragments import plant_fragment
from dance_plugins.tasks.faults.links import change_link, change_phrases, note_commas
from dance_plugins.tasks.faults.slips import add_slips, repeat_subject
from dance_plugins.tasks.faults.tags import FRAGMENTS, RUN_ONS, Tag
from dance_plugins.text.segmentation import sentence_spans

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# The chance of each change at a place that allows it, in a paragraph with the mean rate of faults.
_RUN_ON = 0.45
_DROPPED_AND = 0.1
_HARMLESS_CHANGE = 0.05
# Writers differ, so each paragraph multiplies those chances by one of these.
_WRITERS = (0.0, 0.4, 0.8, 1.2, 1.6, 2.0)
_KEPT_CAPITAL, _REPAIRED, _CUT_AT_COMMA = 0.12, 0.3, 0.15
_JOINABLE = Tag.FRAGMENT, Tag.OPENING_FRAGMENT
_MIN_WORDS = 3


def corrupt_paragraphs(
    paragraphs: Sequence[TaggedText], seed: str, copies: int, fault_rate: float, slip_rate: float
) -> list[TaggedText]:
    """Parse some paragraphs, and return `copies` faulty versions of each."""
    generator, made = Random(seed), list[TaggedText]()
    spans = [list(sentence_spans(each.text)) for each in paragraphs]
    with borrowed_parser() as nlp:
        texts = (p.text[a:b] for p, own in zip(paragraphs, spans, strict=True) for a, b in own)
        docs = iter(parse_sentences(nlp, texts))
        for (_, tags), own in zip(paragraphs, spans, strict=True):
            parses = [next(docs) for _ in own]
            marks = {
                (number, token.i): tags[start + token.idx]
                for number, (doc, (start, _)) in enumerate(zip(parses, own, strict=True))
                for token in (doc if tags else ())
                if start + token.idx in tags
            }
            made += (
                corrupt(parses, generator, fault_rate, slip_rate, marks) for _ in range(copies)
            )
    return made


def corrupt(
    parses: Sequence[Doc],
    generator: Random,
    fault_rate: float,
    slip_rate: float,
    marks: Mapping[tuple[int, int], Tag] | None = None,
) -> TaggedText:
    """Return a paragraph with faults and slips in it, given the parse of each of its sentences.

    The rates multiply the default chances. Slips get no tag, and are independent of the faults.
    `marks` has the faults that the text has already, by sentence and token. The parse of a faulty
    sentence is unreliable, so no other fault is planted inside it.
    """
    draft, chance = Draft(parses), Chance(generator, fault_rate * generator.choice(_WRITERS))
    faulty, cut_off = set(), set()
    for (number, at), tag in (marks or {}).items():
        if tag in _JOINABLE and at == 0 < number and generator.random() < _REPAIRED:
            first, second = draft.sentences[number - 1 : number + 1]
            _rejoin(parses[number][0], first, second, tag, generator)
        else:
            _keep_fault(parses[number][at], draft.sentences[number], tag, generator)
        faulty.add(number)
        cut_off |= {number - (tag == Tag.OPENING_FRAGMENT), number} if tag in FRAGMENTS else set()
    for number, (doc, sentence) in enumerate(zip(parses, draft.sentences, strict=True)):
        connections = list(find_connections(doc[:]))
        for connection in connections:
            note_commas(connection, sentence)
        if number not in faulty and number not in cut_off:
            for connection in connections:
                change_link(connection, sentence, chance)
            plant_fragment(doc, connections, sentence, chance)
            change_phrases(doc, sentence, chance)
            _drop_and(doc, sentence, chance)
            repeat_subject(doc, sentence, Chance(generator, slip_rate))
    for number in range(1, len(parses)):
        if cut_off.isdisjoint((number - 1, number)):
            first, second = draft.sentences[number - 1 : number + 1]
            _run_on(parses[number - 1 : number + 1], first, second, chance)
    add_slips(draft, generator, slip_rate)
    return draft.render()


def _keep_fault(token: Token, sentence: list[Word], tag: Tag, generator: Random) -> None:
    """Tag a marked fault. Some faults change their kind, and some are repaired."""
    word = sentence[token.i]
    if tag in RUN_ONS and token.i > 1 and generator.random() < 0.5:
        variants = ("", Tag.FUSED), (",", Tag.SPLICE), (".", Tag.NONE)
        set_mark(sentence, token.i, *generator.choice(variants))
    elif tag == Tag.MISSING_COMMA and token.i > 0:
        word.takes_comma = True
        is_first = not any(each.is_settled for each in sentence[: token.i])
        if is_first and token.i > 2 * _MIN_WORDS and generator.random() < _CUT_AT_COMMA:
            set_mark(sentence, token.i, ".", Tag.OPENING_FRAGMENT)
        elif generator.random() < _REPAIRED:
            set_mark(sentence, token.i, ",", Tag.NONE)
    if not word.is_settled:
        word.tag, word.is_settled = tag, True


def _rejoin(
    opening: Token, first: list[Word], second: list[Word], tag: Tag, generator: Random
) -> None:
    """Repair a marked fragment, so that the tagger also sees the whole sentence."""
    mark = "," if tag == Tag.OPENING_FRAGMENT else generator.choice(("", ","))
    if first[-1].text == ".":
        set_mark([*first, *second], len(first), mark, Tag.NONE, start=len(first) - 1)
    if first[-1].text:
        second[0].tag, second[0].is_settled = tag, True
    else:
        second[0].text = in_mid_sentence(opening) + second[0].text[1:]


def _run_on(parses: Sequence[Doc], first: list[Word], second: list[Word], chance: Chance) -> None:
    """Replace the stop between two sentences with a comma or nothing, or with a correct link."""
    opening, generator = parses[1][0], chance.generator
    if not all(len(doc) > _MIN_WORDS and any(map(is_verb, doc)) for doc in parses):
        return
    if first[-1].text not in ".!?" or not (first[-2].text[-1:].isalnum() and opening.is_alpha):
        return
    lowered = second[0].text[1:] and in_mid_sentence(opening).islower()
    is_linked = opening.dep_ == "cc" or opening.lower_ in ("so", "because")
    joined = [*first, *second]
    if is_linked and chance(_RUN_ON):
        mark, tag = generator.choice(("", ",")), Tag.NONE
    elif is_linked:
        return
    elif chance(_RUN_ON):
        mark, tag = generator.choice((("", Tag.FUSED), ("", Tag.FUSED), (",", Tag.SPLICE)))
    elif generator.random() < _HARMLESS_CHANGE and first[-1].text == ".":
        mark, tag = generator.choice((";", ", and", " and")), Tag.NONE
    else:
        return
    set_mark(joined, len(first), mark, tag, start=len(first) - 1)
    keeps_capital = tag != Tag.NONE and generator.random() < _KEPT_CAPITAL
    if not first[-1].text and (lowered or second[0].text == "A") and not keeps_capital:
        second[0].text = second[0].text[0].lower() + second[0].text[1:]


def _drop_and(doc: Doc, sentence: list[Word], chance: Chance) -> None:
    """Drop the "and" before the last item of a list of nouns or of verb phrases."""
    for token in doc[1:-2]:
        if token.lower_ != "and" or token.dep_ != "cc":
            continue
        item = next((t for t in token.head.rights if t.dep_ == "conj" and t.i > token.i), None)
        if item is None or subject_of(item) is not None or item.left_edge.i != token.i + 1:
            continue
        is_list = token.head.dep_ == "conj"
        if (is_list or is_verb(item)) and chance(_DROPPED_AND * (2 if is_list else 1)):
            mark = "," if is_list or chance.generator.random() < 0.7 else ""
            set_mark(sentence, token.i + 1, mark, Tag.MISSING_CONJUNCTION, start=token.i)
