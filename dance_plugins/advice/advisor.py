"""The advisor: find the faults and the sites, score the sites, and speak where it is sure."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from dance_plugins.advice.decisions import decide, with_connective
from dance_plugins.advice.finding import MAX_PLACES_A_SENTENCE, Found, examine
from dance_plugins.advice.joining import join_sentences
from dance_plugins.advice.results import Advice, Joining, Review, Suggestion
from dance_plugins.advice.rules import LEVELS, RULES, SURENESS, active_rules, reaches
from dance_plugins.advice.site import Fault
from dance_plugins.discourse.inventory import CONNECTIVES
from dance_plugins.inference.scorer import Scorer
from dance_plugins.text.essay import Essay, words_to_judge
from dance_plugins.text.files import read_essay

Progress = Callable[[int], object]
"""Is told that so many more sentences are done, or 0 after each place. It may raise, to stop."""

# The rules that a site of another one can end in.
_ALSO = {"wrong-opener": ("misused-phrase", "needless-link")}
_MARKUP = "*_`~"


class Advisor:
    """Gives advice with a model for clauses, one for sentences, or both. Threads can share it."""

    def __init__(self, scorers: Mapping[str, Scorer]) -> None:
        self.scorers = scorers

    def suggest(
        self,
        essay: str | os.PathLike[str],
        eagerness: str = "normal",
        markdown: bool = False,
        without: Iterable[str] = (),
    ) -> list[Advice]:
        """Advise on a text, or on the file that a `pathlib.Path` names. `without` names rules."""
        read = (
            Essay.from_text(essay, markdown) if isinstance(essay, str) else read_essay(Path(essay))
        )
        return self.review(read, eagerness, without=without).advice

    def join(self, first: str, second: str) -> Joining:
        return join_sentences(first, second, self.scorers)

    def review(
        self,
        essay: Essay,
        eagerness: str = "normal",
        progress: Progress = lambda _: None,
        without: Iterable[str] = (),
    ) -> Review:
        review = Review(notes=list(essay.notes), rules=active_rules(eagerness, without))
        review.words_read, review.left_alone = essay.words_read, essay.left_alone.copy()
        faults: list[Fault] = []
        for found in examine(essay):
            review.used += found.used
            for sentence in found.crowded:
                cause = f"the sentence has over {MAX_PLACES_A_SENTENCE} places to judge"
                review.notes.append(essay.note(sentence.prose, cause))
                review.words_read -= (words := words_to_judge(sentence.prose))
                review.left_alone["long sentences"] += words
            for fault in self._judge(found, review.rules, eagerness):
                progress(0)
                if fault and fault.rule in review.rules and reaches(eagerness, fault.level):
                    faults += [fault] if not any(_overlap(fault, f) for f in faults[-100:]) else []
            progress(found.sentences)
        review.advice = [_advice(essay, f) for f in sorted(faults, key=lambda fault: fault.span)]
        review.questioned.update(fault.questioned for fault in faults if fault.questioned)
        return review

    def _judge(self, found: Found, rules: list[str], eagerness: str) -> Iterator[Fault | None]:
        """Grammar comes first: where it is at fault, the model's opinion can wait."""
        for fault in found.faults:
            site = fault.site
            if (
                site
                and site.unit in self.scorers
                and fault.rule in rules
                and reaches(eagerness, fault.level)
            ):
                fault = with_connective(fault, site, self.scorers[site.unit].score(site.pair))
            yield fault
        for site in found.sites:
            is_wanted = any(rule in rules for rule in (site.rule, *_ALSO.get(site.rule, ())))
            if is_wanted and site.edits and site.unit in self.scorers:
                yield decide(site, self.scorers[site.unit].score(site.pair))


def _overlap(one: Fault, other: Fault) -> bool:
    """Whether the places touch, or any edit of one touches any edit of the other."""
    (start, end), (other_start, other_end) = _reach(one), _reach(other)
    return start <= other_end and other_start <= end


def _reach(fault: Fault) -> tuple[int, int]:
    edges = [*fault.span, *(at for c in fault.choices for at in (c.edit.start, c.edit.end))]
    return min(edges), max(edges)


def _advice(essay: Essay, fault: Fault) -> Advice:
    text, sentence, readable = essay.text, fault.sentence, essay.document.readable
    start, end = _extent(text, fault)
    suggestions = [
        Suggestion(
            connective,
            CONNECTIVES[connective].senses[0] if connective in CONNECTIVES else None,
            probability,
            readable(text[start : edit.start] + edit.text + text[edit.end : end]),
            edit,
            title,
        )
        for title, edit, connective, probability in fault.choices
    ]
    level = max(fault.level, RULES[fault.rule].first_level, key=LEVELS.index)
    return Advice(
        fault.kind,
        *fault.span,
        *essay.position(fault.span[0]),
        observed=text[slice(*fault.span)] or None,
        suggestions=suggestions,
        rule=fault.rule,
        message=fault.message,
        sureness=SURENESS[level],
        sentence=readable(text[start:end]),
        previous=sentence.previous.text if fault.links_back and sentence.previous else None,
    )


def _extent(text: str, fault: Fault) -> tuple[int, int]:
    """The sentence, with any neighbour that an edit reaches, and the markup around them."""
    sentence = fault.sentence
    start, end = sentence.prose.offsets[0], sentence.prose.ends[-1]
    if sentence.previous and any(choice.edit.start < start for choice in fault.choices):
        start = sentence.previous.offsets[0]
    if sentence.following and any(choice.edit.end > end for choice in fault.choices):
        end = sentence.following.ends[-1]
    while start > 0 and text[start - 1] in f"{_MARKUP}[":
        start -= 1
    while end < len(text) and text[end] in _MARKUP:
        end += 1
    return start, end
