"""Pairs of clauses joined inside a sentence, as in the Book corpus of Nie et al. (2019)."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from dance_plugins.errors import DanceError
from dance_plugins.mining.clauses import is_simple
from dance_plugins.mining.cleaning import clean_side
from dance_plugins.mining.connectives import Mention, clause_connectives
from dance_plugins.mining.holes import has_hole
from dance_plugins.mining.joins import join_at, may_join
from dance_plugins.mining.pairs import LeftOut, MinedPair
from dance_plugins.mining.passages import Passage, split_passages
from dance_plugins.settings import DEFAULT_SPACY_MODEL
from dance_plugins.syntax.pipelines import borrowed_parser
from dance_plugins.text.collections import Paragraph
from dance_plugins.text.normal_form import MAX_CLAUSE_CHARACTERS
from dance_plugins.text.segmentation import sentence_spans

if TYPE_CHECKING:
    from spacy.tokens import Doc

# The parser errs too often on text that is longer, or has more parts.
MAX_PASSAGE_CHARACTERS = 300
MAX_COMMAS = 3


class _Candidate(NamedTuple):
    source: str
    sentence: str
    passage: Passage
    # With offsets into the passage.
    mentions: list[Mention]


@dataclass(frozen=True)
class ClauseMiner:
    labels: tuple[str, ...]
    simple: bool = False
    spacy_model: str = DEFAULT_SPACY_MODEL

    def describe(self) -> dict[str, object]:
        with borrowed_parser(self.spacy_model) as nlp:
            meta, pipes = nlp.meta, nlp.pipe_names
        if meta["lang"] != "en" or not {"tagger", "parser"} <= set(pipes):
            raise DanceError(
                f"{self.spacy_model} is no English pipeline with a tagger and a parser"
            )
        return {
            "unit": "clauses",
            "connectives": list(self.labels),
            "simple": self.simple,
            "spacy_model": f"{meta['lang']}_{meta['name']}-{meta['version']}",
        }

    def mine(self, paragraphs: Sequence[Paragraph]) -> Iterator[MinedPair | LeftOut]:
        """Every mention of one of the connectives is a candidate."""
        candidates: list[_Candidate] = []
        outcomes: list[MinedPair | LeftOut] = []
        for paragraph in paragraphs:
            for start, end in sentence_spans(paragraph.text):
                for found in self._screen(paragraph, paragraph.text[start:end]):
                    if isinstance(found, LeftOut):
                        outcomes.append(found)
                    else:
                        candidates.append(found)
        with borrowed_parser(self.spacy_model) as nlp:
            parses = nlp.pipe((c.passage.text for c in candidates), batch_size=64)
            for candidate, parse in zip(candidates, parses, strict=True):
                outcomes += (self._pair(candidate, parse, each) for each in candidate.mentions)
        return iter(outcomes)

    def _screen(self, paragraph: Paragraph, sentence: str) -> Iterator[_Candidate | LeftOut]:
        """Settle without the parser all that can be, since parsing is nearly all of the cost."""
        mentions = [each for each in clause_connectives(sentence) if each.label in self.labels]
        if not mentions:
            return
        if len(sentence) > MAX_CLAUSE_CHARACTERS:
            yield from [LeftOut.TOO_LONG] * len(mentions)
            return
        if paragraph.extracted and has_hole(sentence, extracted=True):
            yield from [LeftOut.HOLE] * len(mentions)
            return
        in_narration = len(mentions)
        for passage in split_passages(sentence):
            worth_parsing = []
            for mention in _within(passage, mentions):
                in_narration -= 1
                if not may_join(passage.text, mention):
                    yield LeftOut.NO_TWO_CLAUSES
                elif len(passage.text) > MAX_PASSAGE_CHARACTERS:
                    yield LeftOut.TOO_LONG
                else:
                    worth_parsing.append(mention)
            if worth_parsing:
                yield _Candidate(paragraph.source, sentence, passage, worth_parsing)
        yield from [LeftOut.SPEECH_TAG] * in_narration

    def _pair(self, candidate: _Candidate, parse: Doc, mention: Mention) -> MinedPair | LeftOut:
        join = join_at(parse[:], mention)
        if isinstance(join, LeftOut):
            return join
        first, second = clean_side(join.first.text), clean_side(join.second.text)
        if first is None or second is None:
            return LeftOut.INCOMPLETE
        if first.count(", ") + second.count(", ") > MAX_COMMAS:
            return LeftOut.TOO_LONG
        if self.simple and not (is_simple(join.first) and is_simple(join.second)):
            return LeftOut.NOT_SIMPLE
        offsets = candidate.passage.offsets
        span = offsets[mention.start], offsets[mention.end - 1] + 1
        return MinedPair(first, second, mention.label, candidate.source, candidate.sentence, span)


def _within(passage: Passage, mentions: list[Mention]) -> Iterator[Mention]:
    """The mentions that lie in `passage`, with offsets into its text."""
    for label, start, end in mentions:
        at = bisect_left(passage.offsets, start)
        if passage.offsets[at : at + 1] == [start]:
            yield Mention(label, at, at + end - start)
