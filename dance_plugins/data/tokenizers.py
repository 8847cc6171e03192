"""Tokenizers for clauses, with and without a parse."""

import threading
from collections.abc import Callable, Sequence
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
from dance_plugins.syntax.pipelines import borrowed_parser

_TOKENIZER_LOCK = threading.Lock()


class Word(Token):
    """A token that records whether a space follows it, so that the text can be reconstructed."""

    __slots__ = ["spaced"]

    def __init__(self, text: str, spaced: bool = True) -> None:
        super().__init__(text)
        self.spaced = spaced


class ParsedToken(Word):
    """A token with its role in the dependency-anchor graph. The root is its own head."""

    __slots__ = ["head", "in_anchor", "is_subject"]
    dep_: str

    def __init__(
        self,
        text: str,
        tag: str,
        relation: str,
        head: int,
        in_anchor: bool,
        is_subject: bool,
        spaced: bool = True,
    ) -> None:
        super().__init__(text, spaced)
        self.tag_, self.dep_ = tag, relation
        self.head = head
        self.in_anchor = in_anchor
        self.is_subject = is_subject


def as_parsed(tokens: list[Token]) -> list[ParsedToken]:
    if tokens and not isinstance(tokens[0], ParsedToken):
        raise ConfigurationError('a graph indexer needs the reader\'s tokenizer "parsed_clause"')
    return cast(list[ParsedToken], tokens)


@Tokenizer.register("parsed_clause")
class ParsedClauseTokenizer(Tokenizer):
    """Parses a clause into the `ParsedToken`s that the graph indexers require.

    Registered as a `Tokenizer` with the name "parsed_clause".

    # Parameters

    anchor_source : `AnchorSource`, optional (default = `None`)
        The method for finding the clause's anchor. The default is "dependency".
    spacy_model : `str`, optional (default = `"en_core_web_md"`)
        The name or path of the spaCy pipeline that parses the clauses. A local pipeline is copied
        into the archive.
    serialization_dir : `str`, optional (default = `None`)
        The directory of the training run or of the unpacked archive. AllenNLP supplies it.
    """

    def __init__(
        self,
        anchor_source: Optional[AnchorSource] = None,
        spacy_model: str = DEFAULT_SPACY_MODEL,
        serialization_dir: str | None = None,
    ) -> None:
        location = keep_in_archive(spacy_model, serialization_dir)
        self._parser = ClauseParser((anchor_source or DependencySource()).finder, location)
        # Load the parser now, before AllenNLP deletes the unpacked archive.
        if location != spacy_model:
            with borrowed_parser(location):
                _ = self._parser.version

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        return self.batch_tokenize([text])[0]

    @overrides
    def batch_tokenize(self, texts: list[str]) -> list[list[Token]]:
        """Parse without the cache, so that text sent for a prediction is not stored."""
        return [_to_tokens(clause) for clause in self._parser.parse(texts)]

    def tokenize_corpus(self, texts: Sequence[str]) -> list[list[Token]]:
        """Parse with the on-disk cache, and show progress."""
        clauses = self._parser.parse_corpus(texts, ParseCache())
        make = cache(ParsedToken)
        tokens = {text: _to_tokens(clause, make) for text, clause in clauses.items()}
        return [tokens[text] for text in texts]


def _to_tokens(clause: ParsedClause, make: Callable[..., Token] = ParsedToken) -> list[Token]:
    tree, anchor = clause.tree, set(clause.anchor)
    columns = zip(tree.words, tree.tags, tree.relations, tree.heads, strict=True)
    return [
        make(*row, i in anchor, i == clause.subject, tree.spaces[i])
        for i, row in enumerate(columns)
    ]


@Tokenizer.register("words")
class WordTokenizer(Tokenizer):
    """Splits text into words with spaCy's English tokenizer, without parsing it.

    Registered as a `Tokenizer` with the name "words".
    """

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        """Tokenize in a memory zone, so that spaCy does not retain words sent for prediction."""
        with _TOKENIZER_LOCK, (english := _english()).memory_zone():
            return [Word(word.text, bool(word.whitespace_)) for word in english.make_doc(text)]

    def tokenize_corpus(self, texts: Sequence[str]) -> list[list[Token]]:
        """Tokenize many texts, sharing one `Token` object among equal words."""
        make = cache(Word)
        with _TOKENIZER_LOCK:
            docs = map(_english().tokenizer, texts)
            return [[make(word.text, bool(word.whitespace_)) for word in doc] for doc in docs]


@cache
def _english() -> spacy.Language:
    return spacy.blank("en")
