"""From an essay to its sites, a batch of sentences at a time."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from more_itertools import chunked

from dance_plugins.advice.boundary_sites import boundary_sites
from dance_plugins.advice.clause_sites import clause_sites
from dance_plugins.advice.site import Site
from dance_plugins.syntax.pipelines import borrowed_parser
from dance_plugins.text.essay import Essay

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_SENTENCES_AT_ONCE = 48


def find_sites(essay: Essay) -> Iterator[tuple[list[Site], int]]:
    """Yield the sites of each batch in the essay's order, and how many sentences it had."""
    for batch in chunked(essay.sentences, _SENTENCES_AT_ONCE):
        sites: list[Site] = []
        with borrowed_parser() as nlp:
            docs = parse_sentences(nlp, [sentence.text for _, sentence in batch])
            for (previous, sentence), doc in zip(batch, docs, strict=True):
                sites += boundary_sites(essay.text, previous, sentence, doc)
                sites += clause_sites(essay.text, sentence, doc)
        yield sorted(sites, key=lambda site: site.span), len(batch)


def parse_sentences(nlp: "Language", texts: Sequence[str]) -> "list[Doc]":
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs:
        for token in doc[1:]:
            token.is_sent_start = False
    return list(nlp.pipe(docs))
