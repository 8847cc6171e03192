"""Pretrained vectors for every word in the vector table, including words unseen in training."""

import logging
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
from dance_plugins.data.vocabulary_order import VocabularyOrder
from dance_plugins.errors import DanceError, input_error
from dance_plugins.nn.fingerprint import Fingerprint
from dance_plugins.nn.key_lookup import find_keys
from dance_plugins.nn.row_lookup import RowTable
from dance_plugins.settings import DEFAULT_VECTORS
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.syntax.pipelines import load_vectors

logger = logging.getLogger(__name__)

# In an unpruned table, only a few spellings of a word share a row.
_MAX_WORDS_PER_ROW = 4
# Word hashes, their row numbers, and the vectors.
_Table = tuple[np.ndarray, np.ndarray, np.ndarray]


@TokenIndexer.register("word_vectors")
class WordVectorIndexer(ColumnIndexer):
    """Indexes each word by its hash and by its id in the training vocabulary.

    The hashes let the embedder "word_vectors" look up words that are not in the vocabulary.

    Registered as a `TokenIndexer` with the name "word_vectors".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter["tokens"][token.ensure_text().lower()] += 1

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = [token.ensure_text() for token in tokens]
        lowered = [word.lower() for word in words]
        cased = [_key(word) for word in words]
        spellings = zip(words, lowered, cased, strict=True)
        return {
            "cased": cased,
            "lowered": [key if word == lower else _key(lower) for word, lower, key in spellings],
            "ids": [vocabulary.get_token_index(word) for word in lowered],
            "mask": [True] * len(tokens),
        }

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"cased": [], "lowered": [], "ids": [], "mask": []}


@TokenEmbedder.register("word_vectors")
class WordVectorEmbedder(TokenEmbedder):
    """Embeds words with pretrained vectors.

    The embedder looks each word up as written and then in lower case. Words without a pretrained
    vector get zeros. Use it with the indexer "word_vectors".

    Registered as a `TokenEmbedder` with the name "word_vectors".

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, which determines the words that get an offset. AllenNLP supplies it.
    source : `str`, optional (default = `"en_core_web_lg"`)
        The name or path of a spaCy model, or the path of a GloVe or word2vec file. Vectors from a
        local path are stored in the archive.
    trainable : `bool`, optional (default = `False`)
        If true, the model learns an offset from the pretrained vector for each word in the
        vocabulary.
    serialization_dir : `str`, optional (default = `None`)
        The directory of the training run or of the unpacked archive. AllenNLP supplies it.
    """

    keys: Tensor
    rows: Tensor
    vectors: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        source: str = DEFAULT_VECTORS,
        trainable: bool = False,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__()
        keys, rows, vectors = _load_table(source, serialization_dir)
        order = np.argsort(keys, kind="stable")
        for name, array in {"keys": keys[order], "rows": rows[order], "vectors": vectors}.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)
        self.fingerprint = Fingerprint([self.keys, self.rows, self.vectors], source)
        self.source = source
        self._has_trained = False
        self.offsets = None
        if trainable:
            self.offsets = RowTable(torch.zeros(vocab.get_vocab_size(), vectors.shape[1]))
            self.order = VocabularyOrder(vocab, "tokens")

    def _warn_if_pruned(self) -> None:
        self._has_trained = True
        if len(self.keys) > _MAX_WORDS_PER_ROW * len(self.vectors):
            logger.warning(
                "%s is pruned: its %s words share %s vectors, so a model cannot tell many "
                "common words apart. Train with %s",
                *(self.source, f"{len(self.keys):,}", f"{len(self.vectors):,}", DEFAULT_VECTORS),
            )

    @overrides
    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    @overrides(check_signature=False)
    def forward(self, cased: Tensor, lowered: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        if self.training and not self._has_trained:
            self._warn_if_pruned()
        positions, known = find_keys(self.keys, torch.stack([cased, lowered]))
        rows = self.rows[torch.where(known[0], positions[0], positions[1])]
        words = nn.functional.embedding(rows, self.vectors)
        words *= (known.any(dim=0) & mask).unsqueeze(-1)
        if self.offsets is None:
            return words
        return words + self.offsets.rows(ids)


def _key(word: str) -> int:
    """Return spaCy's hash of a word as a signed 64-bit integer, which a tensor can hold."""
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
    table = load_vectors(str(source))
    if not table.key2row:
        raise DanceError(f"the spaCy model {source} has no word vectors; use {DEFAULT_VECTORS}")
    keys = np.fromiter(table.key2row, dtype=np.uint64).view(np.int64)
    return keys, np.fromiter(table.key2row.values(), dtype=np.int64), np.asarray(table.data)
