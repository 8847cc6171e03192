"""Pairs as one text with a blank where the connective goes."""

import hashlib
import logging
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Token, Vocabulary
from allennlp.data.fields import MetadataField
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from more_itertools import chunked
from overrides import overrides
from transformers import AutoConfig, AutoTokenizer

from dance_plugins.corpora.pair import Pair
from dance_plugins.data.fields import ClauseField, ColumnIndexer
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.data.pretrained import loading
from dance_plugins.settings import DEFAULT_TRANSFORMER
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.text.normal_form import normalize_clause

logger = logging.getLogger(__name__)

_PAIRS_PER_CALL = 1000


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

    With `join="clauses"` the text is "I stayed in <mask> it was raining."; with `"sentences"` it
    is "It was raining. <mask>, I went out." Every label gets the same form.
    """

    def __init__(
        self, model_name: str = DEFAULT_TRANSFORMER, join: str = "clauses", **kwargs: Any
    ) -> None:
        if join not in ("clauses", "sentences"):
            raise ConfigurationError(f'join is "clauses" or "sentences", not "{join}"')
        location = keep_in_archive(model_name, kwargs.get("serialization_dir"))
        with loading(model_name):
            # A "<mask>" in the user's text is text.
            self._pieces = AutoTokenizer.from_pretrained(location, split_special_tokens=True)
            positions = AutoConfig.from_pretrained(location).max_position_embeddings
        if self._pieces.mask_token_id is None:
            raise ConfigurationError(f"{model_name} is not a masked language model")
        indexer = _PieceIndexer(self._pieces.mask_token_id)
        super().__init__(**{**kwargs, "token_indexers": {"pieces": indexer}})
        self._sentences = join == "sentences"
        # RoBERTa keeps two positions for itself.
        self._max_pieces = min(self._pieces.model_max_length, positions - 2)
        self._tokens = {i: Token(piece, text_id=i) for piece, i in self._pieces.get_vocab().items()}

    @overrides
    def _pair_fields(self, pairs: Sequence[Pair], cached: bool) -> Iterator[dict[str, Field]]:
        stop, comma = (".", ",") if self._sentences else ("", "")
        for chunk in chunked(pairs, _PAIRS_PER_CALL):
            firsts = [normalize_clause(pair.first).removesuffix(".") + stop for pair in chunk]
            seconds = self._in_mid_sentence([normalize_clause(pair.second) for pair in chunk])
            sides = self._encode(firsts), self._encode([f"{comma} {text}" for text in seconds])
            for pair, first, second in zip(chunk, *sides, strict=True):
                ids = self._join(pair, first, second)
                yield {
                    "text": ClauseField([self._tokens[i] for i in ids]),
                    "key": MetadataField(hashlib.sha1(array("i", ids)).hexdigest()),
                }

    def _encode(self, texts: list[str]) -> list[list[int]]:
        return self._pieces(texts, add_special_tokens=False, verbose=False)["input_ids"]

    def _in_mid_sentence(self, clauses: list[str]) -> list[str]:
        """Lower the first letter, unless it is "I", an acronym, or a name to the tokenizer."""
        words = [clause.partition(" ")[0].partition("'")[0] for clause in clauses]
        kept, lowered = (self._encode([f" {case(w)}" for w in words]) for case in (str, str.lower))
        return [
            clause[0].lower() + clause[1:]
            if word != "I" and word[1:] == word[1:].lower() and len(as_lower) <= len(as_is)
            else clause
            for clause, word, as_is, as_lower in zip(clauses, words, kept, lowered, strict=True)
        ]

    def _join(self, pair: Pair, first: list[int], second: list[int]) -> list[int]:
        room = self._max_pieces - self._pieces.num_special_tokens_to_add() - 1
        if len(first) + len(second) > room:
            logger.warning(
                "%sthe pair is longer than the transformer's %d word pieces; "
                "it sees the words nearest the connective",
                f"{pair.place.path}:{pair.place.line}: " if pair.place else "",
                self._max_pieces,
            )
            first = first[-max(room // 2, room - len(second)) :]
            second = second[: room - len(first)]
        ids = [*first, self._pieces.mask_token_id, *second]
        return self._pieces.build_inputs_with_special_tokens(ids)
