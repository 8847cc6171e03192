"""Tokenizers for clauses, with and without a parse."""

from collections.abc import Sequence
from functools import cache
from typing import Optional, cast

import spacy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, Tokenizer
from overrides import overrides

from dance_plugins.data.anchor_sources import AnchorSource, DependencySource
from dance_plugins.settings import DEFAULT_SPACY_MODEL
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.syntax.cache import ParseCache
from dance_plugins.syntax.clause import ParsedClause
from dance_plugins.syntax.parser import ClauseParser
from dance_plugins.syntax.pipelines import load_spacy


class ParsedToken(Token):
    """A word with its place in the dependency-anchor graph. The root is its own head."""

    __slots__ = ["head", "in_anchor", "is_subject"]
    dep_: str

    def __init__(
        self, text: str, tag: str, relation: str, head: int, in_anchor: bool, is_subject: bool
    ) -> None:
        super().__init__(text, tag_=tag, dep_=relation)
        self.head = head
        self.in_anchor = in_anchor
        self.is_subject = is_subject


def as_parsed(tokens: list[Token]) -> list[ParsedToken]:
    if tokens and not isinstance(tokens[0], ParsedToken):
        raise ConfigurationError('a graph indexer needs the reader\'s tokenizer "parsed_clause"')
    return cast(list[ParsedToken], tokens)


@Tokenizer.register("parsed_clause")
class ParsedClauseTokenizer(Tokenizer):
    """Parses a clause into `ParsedToken`s, for the graph indexers."""

    def __init__(
        self,
        anchor_source: Optional[AnchorSource] = None,
        spacy_model: str = DEFAULT_SPACY_MODEL,
        serialization_dir: str | None = None,
    ) -> None:
        location = keep_in_archive(spacy_model, serialization_dir)
        self._parser = ClauseParser((anchor_source or DependencySource()).finder, location)
        if location != spacy_model:  # The archive's copy is about to be removed.
            load_spacy(location)
            _ = self._parser.version

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        return self.batch_tokenize([text])[0]

    @overrides
    def batch_tokenize(self, texts: list[str]) -> list[list[Token]]:
        """Parse without the cache, so that text sent for a prediction is not stored."""
        return [_to_tokens(clause) for clause in self._parser.parse(texts)]

    def tokenize_corpus(self, texts: Sequence[str]) -> list[list[Token]]:
        """Parse through the cache on disk, showing progress."""
        clauses = self._parser.parse_corpus(texts, ParseCache())
        tokens = {text: _to_tokens(clause) for text, clause in clauses.items()}
        return [tokens[text] for text in texts]


def _to_tokens(clause: ParsedClause) -> list[Token]:
    tree, anchor = clause.tree, set(clause.anchor)
    columns = zip(tree.words, tree.tags, tree.relations, tree.heads, strict=True)
    return [ParsedToken(*row, i in anchor, i == clause.subject) for i, row in enumerate(columns)]


@Tokenizer.register("words")
class WordTokenizer(Tokenizer):
    """spaCy's English words with no parse. Equal words share one `Token`, to save memory."""

    def __init__(self) -> None:
        self._tokens: dict[str, Token] = {}

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        tokens = self._tokens
        words = (word.text for word in _english().make_doc(text))
        return [tokens.get(word) or tokens.setdefault(word, Token(word)) for word in words]


@cache
def _english() -> spacy.Language:
    return spacy.blank("en")
