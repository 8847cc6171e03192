"""Pretrained word vectors that reach every word of their table, seen in training or not."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from allennlp.modules import TokenEmbedder
from overrides import overrides
from spacy.strings import get_string_id
from torch import Tensor, nn

from dance_plugins.corpora.vector_files import read_vector_file
from dance_plugins.data.fields import ColumnIndexer
from dance_plugins.errors import DanceError, input_error
from dance_plugins.nn.fingerprint import Fingerprint
from dance_plugins.nn.key_lookup import find_keys
from dance_plugins.settings import DEFAULT_SPACY_MODEL
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.syntax.pipelines import load_spacy

_Table = tuple[np.ndarray, np.ndarray, np.ndarray]  # Word keys, the row of each, the vectors.


@TokenIndexer.register("word_vectors")
class WordVectorIndexer(ColumnIndexer):
    """Gives each word a hash, which needs no vocabulary, and its id in the training vocabulary."""

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter["tokens"][token.ensure_text().lower()] += 1

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = [token.ensure_text() for token in tokens]
        lowered = [word.lower() for word in words]
        return {
            "cased": [_key(word) for word in words],
            "lowered": [_key(word) for word in lowered],
            "ids": [vocabulary.get_token_index(word) for word in lowered],
            "mask": [True] * len(tokens),
        }

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"cased": [], "lowered": [], "ids": [], "mask": []}


@TokenEmbedder.register("word_vectors")
class WordVectorEmbedder(TokenEmbedder):
    """Looks a word up as written, then in lower case; a word with no vector gets zeros.

    `source` is a spaCy model, or a GloVe or word2vec file, which goes into the archive. With
    `trainable`, each word of the training data learns an offset from its pretrained vector.
    """

    keys: Tensor
    rows: Tensor
    vectors: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        source: str = DEFAULT_SPACY_MODEL,
        trainable: bool = False,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__()
        keys, rows, vectors = _load_table(source, serialization_dir)
        order = np.argsort(keys, kind="stable")
        for name, array in {"keys": keys[order], "rows": rows[order], "vectors": vectors}.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)
        self.fingerprint = Fingerprint([self.keys, self.rows, self.vectors], source)
        self.offsets = None
        if trainable:
            self.offsets = nn.Parameter(torch.zeros(vocab.get_vocab_size(), vectors.shape[1]))

    @overrides
    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    @overrides(check_signature=False)
    def forward(self, cased: Tensor, lowered: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        positions, known = find_keys(self.keys, torch.stack([cased, lowered]))
        rows = self.rows[torch.where(known[0], positions[0], positions[1])]
        words = nn.functional.embedding(rows, self.vectors)
        words *= (known.any(dim=0) & mask).unsqueeze(-1)
        if self.offsets is None:
            return words
        return words + nn.functional.embedding(ids, self.offsets, padding_idx=0)


@lru_cache(maxsize=2**18)
def _key(word: str) -> int:
    """spaCy's hash of a word, as the signed integer that a tensor can hold."""
    return (get_string_id(word) + 2**63) % 2**64 - 2**63


def _load_table(source: str, serialization_dir: str | None) -> _Table:
    local = Path(source).expanduser()
    location = keep_in_archive(source, serialization_dir, _store_table)
    if location not in (source, str(local)):
        with np.load(location) as stored:
            return stored["keys"], stored["rows"], stored["vectors"]
    return _read_table(local)


def _store_table(source: Path, target: Path) -> None:
    keys, rows, vectors = _read_table(source)
    with target.open("wb") as file:
        np.savez(file, keys=keys, rows=rows, vectors=vectors)


def _read_table(source: Path) -> _Table:
    if source.is_file():
        words, vectors = read_vector_file(source)
        return np.array([_key(word) for word in words]), np.arange(len(words)), vectors
    if not source.exists() and not str(source).isidentifier():
        raise input_error(source, None, "there is no such file of word vectors")
    table = load_spacy(str(source)).vocab.vectors
    if not table.key2row:
        raise DanceError(f"the spaCy model {source} has no word vectors; use {DEFAULT_SPACY_MODEL}")
    keys = np.fromiter(table.key2row, dtype=np.uint64).view(np.int64)
    return keys, np.fromiter(table.key2row.values(), dtype=np.int64), np.asarray(table.data)
