"""Pairs as one text with a blank where the connective goes."""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Token, Vocabulary
from allennlp.data.fields import MetadataField
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides
from transformers import PreTrainedTokenizerFast

from dance_plugins.corpora.cloze import JOINS, ClozeWriter
from dance_plugins.corpora.pair import Pair
from dance_plugins.data.fields import ClauseField, ColumnIndexer
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.data.pretrained import load_fast_tokenizer
from dance_plugins.settings import DEFAULT_TRANSFORMER


class _PieceIndexer(ColumnIndexer):
    def __init__(self, blank_id: int) -> None:
        super().__init__()
        self._blank_id = blank_id

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The pretrained model has its own vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        ids = [token.text_id for token in tokens]
        return {"ids": ids, "mask": [True] * len(ids), "blank": [i == self._blank_id for i in ids]}


@DatasetReader.register("cloze")
class ClozeReader(PairReader):
    """Reads pairs into the field `text`, in a masked language model's word pieces.

    `join` and `context` are as in `ClozeWriter`. `legacy_pieces` is for archives of version 1,
    which read some models, ModernBERT among them, without the pieces that open and close a text.
    """

    def __init__(
        self,
        model_name: str = DEFAULT_TRANSFORMER,
        join: str = "clauses",
        context: bool = False,
        legacy_pieces: bool = False,
        **kwargs: Any,
    ) -> None:
        if join not in JOINS:
            raise ConfigurationError(f'join is "clauses" or "sentences", not "{join}"')
        pieces, self.max_pieces = load_fast_tokenizer(model_name, kwargs.get("serialization_dir"))
        indexer = _PieceIndexer(pieces.mask_token_id)
        super().__init__(**{**kwargs, "token_indexers": {"pieces": indexer}})
        self.tokenizer = pieces.backend_tokenizer
        self.writer = ClozeWriter(
            self.tokenizer, pieces.mask_token_id, self.max_pieces, join, context, self._normalize
        )
        if legacy_pieces and type(pieces) is PreTrainedTokenizerFast:
            self.writer.opening = self.writer.closing = []
        self._tokens = {i: Token(piece, text_id=i) for piece, i in pieces.get_vocab().items()}

    @overrides
    def _pair_fields(self, pairs: Sequence[Pair], cached: bool) -> Iterator[dict[str, Field]]:
        for ids in self.writer.write(pairs):
            yield {
                "text": ClauseField([self._tokens[i] for i in ids]),
                "key": MetadataField(hashlib.sha1(array("i", ids)).hexdigest()),
            }
