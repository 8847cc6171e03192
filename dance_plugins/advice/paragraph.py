"""The analysis of a paragraph that all rules share. Each part is computed on first use."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from more_itertools import chunked

from dance_plugins.advice.boundary_sites import boundary_sites
from dance_plugins.advice.clause_sites import clause_sites
from dance_plugins.advice.sentence import Parsed
from dance_plugins.advice.site import Site
from dance_plugins.advice.thresholds import Thresholds
from dance_plugins.corpora.pair import Pair
from dance_plugins.inference.scorer import Probabilities, Scorer
from dance_plugins.inference.tagging import Tagger, Tags
from dance_plugins.syntax.pipelines import PrivateParser
from dance_plugins.syntax.stretches import Shape, shape_of
from dance_plugins.text.essay import Essay, Sentence
from dance_plugins.text.prose import Prose

MAX_PLACES_A_SENTENCE = 20
# How many sentences before a paragraph its rules can see.
_EARLIER_SENTENCES = 5
_PARSED_BETWEEN_CHECKS = 24


@dataclass(frozen=True)
class Models:
    scorers: Mapping[str, Scorer]
    """The connective models, for clauses, for sentences, or for both."""
    tagger: Tagger | None
    thresholds: Thresholds
    screens_links: bool = False
    """Whether a connective is judged only where the tagger doubts it, unless advice is eager."""


@dataclass
class AnalysedParagraph:
    essay: str
    prose: Prose
    own_sentences: Sequence[Sentence]
    earlier_sentences: Sequence[Sentence]
    models: Models
    eagerness: str
    parser: PrivateParser
    check: Callable[[], object]
    """A callback that is called before each run of a model. It may raise to stop the work."""
    crowded: list[Sentence] = field(default_factory=list)
    """The sentences that have too many connectives to be judged."""

    @cached_property
    def sentences(self) -> list[Parsed]:
        parsed = []
        for chunk in chunked(self.own_sentences, _PARSED_BETWEEN_CHECKS):
            self.check()
            docs = self.parser.parse(sentence.prose.text for sentence in chunk)
            parsed += [Parsed(self.essay, *each) for each in zip(chunk, docs, strict=True)]
        self.crowded = [p.sentence for p in parsed if len(p.connections) > MAX_PLACES_A_SENTENCE]
        return [each for each in parsed if len(each.connections) <= MAX_PLACES_A_SENTENCE]

    @cached_property
    def sites(self) -> list[Site]:
        """The places where a connective stands or could stand, in the order of the text."""
        found = (s for p in self.sentences for s in (*boundary_sites(p), *clause_sites(p)))
        return sorted(found, key=lambda site: site.span)

    @cached_property
    def tags(self) -> Tags:
        return self.tags_of(self.prose.text)

    def tags_of(self, text: str) -> Tags:
        """Return the tagger's scores for any text, such as a repaired sentence."""
        assert self.models.tagger is not None, "the rule must declare needs_tagger"
        return self.models.tagger.tag(text, self.check)

    def connectives_for(self, unit: str, pair: Pair) -> Probabilities | None:
        """Return the probability of each connective, or None if there is no model for `unit`."""
        self.check()
        return self.models.scorers[unit].score(pair) if unit in self.models.scorers else None

    def shape(self, stretch: str) -> Shape:
        """Classify a stretch of the paragraph by parsing it as a sentence of its own."""
        if not (words := stretch.strip(" ,;:.!")):
            return Shape.OTHER
        stop = "" if words.endswith("?") else "."
        return shape_of(self.parser.parse([words[0].upper() + words[1:] + stop])[0])


def analyse(
    essay: Essay, models: Models, eagerness: str, check: Callable[[], object] = lambda: None
) -> Iterator[AnalysedParagraph]:
    parser, earlier = PrivateParser(), list[Sentence]()
    for prose, sentences in essay.paragraphs:
        yield AnalysedParagraph(
            essay.text, prose, sentences, earlier, models, eagerness, parser, check
        )
        earlier = [*earlier, *sentences][-_EARLIER_SENTENCES:]
