"""The advisor: find the sites, score them, and speak where the model is confident."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from dance_plugins.advice.decisions import EAGERNESS, Decision, decide
from dance_plugins.advice.finding import find_sites
from dance_plugins.advice.joining import join_sentences
from dance_plugins.advice.lexicon import LEXICONS
from dance_plugins.advice.results import Advice, Edit, Joining, Review, Suggestion
from dance_plugins.advice.site import Site
from dance_plugins.errors import DanceError
from dance_plugins.inference.scorer import Probabilities, Scorer
from dance_plugins.text.essay import Essay
from dance_plugins.text.essay_files import read_essay

Progress = Callable[[int], object]
"""Is told each time that so many more sentences are done."""


class Advisor:
    """Gives advice with a model for clauses, one for sentences, or both. Threads can share it."""

    def __init__(self, scorers: Mapping[str, Scorer]) -> None:
        self.scorers = scorers

    def suggest(
        self, essay: str | os.PathLike[str], eagerness: str = "normal", markdown: bool = False
    ) -> list[Advice]:
        """Advise on a text, or on the file that a `pathlib.Path` names."""
        read = (
            Essay.from_text(essay, markdown) if isinstance(essay, str) else read_essay(Path(essay))
        )
        return self.review(read, eagerness).advice

    def join(self, first: str, second: str) -> Joining:
        return join_sentences(first, second, self.scorers)

    def review(
        self, essay: Essay, eagerness: str = "normal", progress: Progress | None = None
    ) -> Review:
        if eagerness not in EAGERNESS:
            raise DanceError(f"eagerness is one of {', '.join(EAGERNESS)}, not {eagerness!r}")
        review = Review(notes=essay.notes)
        for sites, count in find_sites(essay):
            for site, scores in self.score(sites):
                review.used.update([site.observed] if site.observed else [])
                if decision := decide(site, scores, EAGERNESS[eagerness]):
                    review.advice.append(_advice(essay, site, decision))
            if progress:
                progress(count)
        return review

    def score(self, sites: Sequence[Site]) -> Iterator[tuple[Site, Probabilities]]:
        """Score, in their order, the sites that there is a model for."""
        scores = {
            unit: iter(scorer.score([(s.first, s.second) for s in sites if s.unit == unit]))
            for unit, scorer in self.scorers.items()
        }
        return ((site, next(scores[site.unit])) for site in sites if site.unit in scores)


def _advice(essay: Essay, site: Site, decision: Decision) -> Advice:
    start, end = site.span
    suggestions = [
        Suggestion(
            label,
            LEXICONS[site.unit].senses.get(label, (None,))[0],
            probability,
            _rewrite(essay.text, site, site.edits[label]),
            site.edits[label],
        )
        for label, probability in decision.ranked
    ]
    observed = essay.text[start:end] or None
    return Advice(decision.kind, start, end, *essay.position(start), observed, suggestions)


def _rewrite(text: str, site: Site, edit: Edit) -> str:
    start, end = site.sentence
    # Markup that opens or closes the sentence is a part of it.
    while start > 0 and text[start - 1] in "*_`[~":
        start -= 1
    while end < len(text) and text[end] in "*_`~":
        end += 1
    return text[start : edit.start] + edit.text + text[edit.end : end]
