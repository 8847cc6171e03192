"""How often the advisor speaks in edited prose, and how many planted faults it finds."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.decisions import EAGERNESS, Decision, decide
from dance_plugins.advice.lexicon import CLAUSES, LEXICONS, SENTENCES
from dance_plugins.advice.site import Site
from dance_plugins.mining.connectives import opening_connective
from dance_plugins.mining.joins import find_joins
from dance_plugins.syntax.pipelines import borrowed_parser
from dance_plugins.text.segmentation import sentence_spans
from research.recipes.documents import paragraphs, sites_of

_PARAGRAPHS = {"wikipedia": 350, "novels": 100}
_DELETIONS = {"wikipedia": 200, "novels": 50}
# What is swapped in: one common word of each relation that can stand there.
_SWAPS = {
    "between": ("and", "but", "so", "because", "if", "when"),
    "fronted": ("although", "because", "if", "when"),
    "opening": ("moreover", "however", "therefore", "otherwise", "meanwhile", "for example"),
}
MEASURES = {
    "connectives": "Connectives flagged in edited prose (at most 3%)",
    "boundaries": "Boundaries flagged in edited prose (at most 3%)",
    "swaps": "Swaps flagged (at least 50%)",
    "restored": "Of those, first suggestion in the original's relation (at least 70%)",
    "inserts": "Deleted openers that get an insert (at least 25%)",
    "joins": "Of all deleted openers, `join` has the relation in its three (at least 75%)",
    "needed": "Of all deleted openers, `join` says that a link is needed",
}


class Connective(NamedTuple):
    start: int
    end: int
    label: str
    position: str

    @property
    def senses(self) -> tuple[str, ...]:
        return _senses(self.position, self.label)


def _senses(position: str, label: str) -> tuple[str, ...]:
    return LEXICONS[SENTENCES if position == "opening" else CLAUSES].senses[label]


def _connectives(text: str, sites: list[Site]) -> list[Connective]:
    """Those that the advisor finds and those that the miner finds, so that a miss counts."""
    found = {}
    for start, end in sentence_spans(text):
        if start and (mention := opening_connective(text[start:end])):
            found[start] = Connective(start, start + mention.end, mention.label, "opening")
        with borrowed_parser() as nlp:
            for join in find_joins(nlp(text[start:end])[:]):
                at, to = start + join.connective.start_char, start + join.connective.end_char
                position = "fronted" if join.second.start < join.first.start else "between"
                if join.label in LEXICONS[CLAUSES].senses:
                    found[at] = Connective(at, to, join.label, position)
    for site in sites:
        if site.observed:
            position = (
                "opening" if site.unit == SENTENCES else "fronted" if site.fronted else "between"
            )
            found[site.span[0]] = Connective(*site.span, site.observed, position)
    return sorted(found.values())


def swap(text: str, connective: Connective, word: str) -> tuple[str, int]:
    """Put `word` in, punctuated as it usually is. Return the text, and where the word starts."""
    before, after = text[: connective.start], text[connective.end :]
    if connective.position == "opening":
        after = "," + after.removeprefix(",")
    elif connective.position == "between" and re.search(r"[\w)”’][,;]? $", before):
        before = before.rstrip(",; ") + (", " if word in ("and", "but", "so") else " ")
    word = word.capitalize() if text[connective.start].isupper() else word
    return before + word + after, len(before)


def _deletions(genre: str, split: str) -> Iterator[tuple[str, int, str, str, str]]:
    """The paragraph with an opener deleted, its place, its relation, and the two sentences."""
    for _, _, text in paragraphs(genre)[split]:
        for (before, _), (start, end) in pairwise(sentence_spans(text)):
            mention = opening_connective(text[start:end])
            if mention and (rest := text[start + mention.end : end].lstrip(", ")).count(" "):
                second = rest[0].upper() + rest[1:]
                (relation,) = _senses("opening", mention.label)
                yield (
                    text[:start] + second + text[end:],
                    start,
                    relation,
                    text[before:start],
                    second,
                )
                break


def measure(advisor: Advisor, split: str, eagerness: str) -> dict[str, dict[str, Counter[bool]]]:
    """For each measure and genre, how often it held and how often not."""
    counts: dict[str, dict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))

    def judge(sites: list[Site]) -> list[tuple[Site, Decision | None]]:
        return [(s, decide(s, scores, EAGERNESS[eagerness])) for s, scores in advisor.score(sites)]

    def decision_at(text: str, start: int, has_word: bool) -> Decision | None:
        here = [s for s in sites_of(text) if s.span[0] == start and bool(s.observed) == has_word]
        return next((decision for _, decision in judge(here)), None)

    for genre, count in _PARAGRAPHS.items():
        for _, _, text in paragraphs(genre)[split][:count]:
            sites = list(sites_of(text))
            judged = judge(sites)
            counts["connectives"][genre].update(d is not None for s, d in judged if s.observed)
            flagged = sum(d is not None for s, d in judged if s.unit == SENTENCES)
            boundaries = len(list(sentence_spans(text))) - 1
            counts["boundaries"][genre].update({True: flagged, False: boundaries - flagged})
            if not (connectives := _connectives(text, sites)):
                continue
            draw = random.Random(text)
            old = draw.choice(connectives)
            others = [
                w for w in _SWAPS[old.position] if _senses(old.position, w)[0] not in old.senses
            ]
            decision = decision_at(*swap(text, old, draw.choice(others)), has_word=True)
            counts["swaps"][genre][decision is not None] += 1
            if decision is not None:
                first = decision.kind == "replace" and _senses(old.position, decision.ranked[0][0])
                counts["restored"][genre][bool(first and first[0] in old.senses)] += 1
        for text, start, relation, *sentences in islice(
            _deletions(genre, split), _DELETIONS[genre]
        ):
            counts["inserts"][genre][decision_at(text, start, has_word=False) is not None] += 1
            joining = advisor.join(*sentences)
            counts["joins"][genre][relation in {link.relation for link in joining.links}] += 1
            counts["needed"][genre][joining.needs_link] += 1
    return counts


def print_quality(advisor: Advisor, split: str, eagerness: str) -> None:
    counts = measure(advisor, split, eagerness)
    for name, title in MEASURES.items():
        parts = {"all": sum(counts[name].values(), Counter[bool]()), **counts[name]}
        shares = (
            f"{part} {held[True] / held.total():.1%} ({held[True]} of {held.total()})"
            for part, held in parts.items()
            if held
        )
        print(f"{title}: {'; '.join(shares)}", flush=True)
