"""From an essay to its sites and its faults, a batch of sentences at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dance_plugins.advice.boundary_sites import boundary_sites
from dance_plugins.advice.clause_sites import clause_sites
from dance_plugins.advice.parsed import Parsed
from dance_plugins.advice.phrases import phrase_faults
from dance_plugins.advice.repetition import Openers
from dance_plugins.advice.run_ons import run_ons
from dance_plugins.advice.site import Fault, Site
from dance_plugins.advice.subordinators import subordinator_faults
from dance_plugins.discourse.inventory import Position
from dance_plugins.syntax.pipelines import borrowed_parser, parse_sentences
from dance_plugins.text.essay import Essay, Sentence

if TYPE_CHECKING:
    pass

MAX_PLACES_A_SENTENCE = 20
# Requests share the parser, and none holds it for longer than these take.
_SENTENCES_AT_ONCE = 12


@dataclass
class Found:
    sentences: int
    sites: list[Site] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    used: Counter[str] = field(default_factory=Counter)
    crowded: list[Sentence] = field(default_factory=list)
    """The sentences that have too many places to be judged."""


def examine(essay: Essay) -> Iterator[Found]:
    openers = Openers()
    for start in range(0, len(essay.sentences), _SENTENCES_AT_ONCE):
        batch = essay.sentences[start : start + _SENTENCES_AT_ONCE + 1]
        found = Found(len(batch[:_SENTENCES_AT_ONCE]))
        with borrowed_parser() as nlp:
            docs = parse_sentences(nlp, [sentence.prose.text for sentence in batch])
            parses = {id(sentence.prose): doc for sentence, doc in zip(batch, docs, strict=True)}
            for sentence, doc in zip(batch[: found.sentences], docs, strict=False):
                _examine(
                    Parsed(essay.text, sentence, doc, parses.get(id(sentence.following))),
                    found,
                    openers,
                )
        yield found


def _examine(parsed: Parsed, found: Found, openers: Openers) -> None:
    sites = [*boundary_sites(parsed), *clause_sites(parsed)]
    faults = [
        *phrase_faults(parsed),
        *subordinator_faults(parsed),
        *run_ons(parsed),
        *openers.repeated(parsed),
    ]
    if len(sites) + len(faults) > MAX_PLACES_A_SENTENCE:
        found.crowded.append(parsed.sentence)
        return
    found.sites += sorted(sites, key=lambda site: site.span)
    found.faults += faults
    found.used.update(
        each.label
        for each in parsed.connections
        if each.position != Position.PREPOSITION and not parsed.is_protected(each.words[0])
    )


def find_sites(essay: Essay) -> Iterator[Site]:
    return (site for found in examine(essay) for site in found.sites)
