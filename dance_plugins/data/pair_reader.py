"""DatasetReaders for pair files and named datasets."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Instance, TokenIndexer, Tokenizer
from allennlp.data.fields import MetadataField, TensorField, TextField
from more_itertools import chunked
from overrides import overrides

from dance_plugins.corpora.desse import read_desse, read_desse_file
from dance_plugins.corpora.pair import Pair, get_clause, normalize_label
from dance_plugins.corpora.rows import FIELDS, Layout
from dance_plugins.data.datasets import SPLITS, is_named, read_pairs
from dance_plugins.data.fields import ClauseField, ConnectiveField
from dance_plugins.data.tokenizers import ParsedClauseTokenizer, WordTokenizer
from dance_plugins.data.word_vectors import WordVectorIndexer
from dance_plugins.text.normal_form import normalize_clause

_PAIRS_AT_ONCE = 4096


@DatasetReader.register("pairs")
class PairReader(DatasetReader):
    """Reads pairs into the fields `first`, `second` and `label`.

    A data path is a file, a name such as `desse5/test`, or `{"path": ..., "ids_file": ...}`.
    `columns` and `skip_comments` describe files in another layout (see `corpora.rows.Layout`).
    """

    def __init__(
        self,
        tokenizer: Optional[Tokenizer] = None,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        columns: dict[str, str | int] | None = None,
        skip_comments: bool = False,
        normalize: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if unknown := set(columns or ()) - set(FIELDS):
            raise ConfigurationError(f"columns: {sorted(unknown)} are not among {FIELDS}")
        self._normalize = normalize
        self._tokenizer = tokenizer or WordTokenizer()
        self._token_indexers = token_indexers or {"words": WordVectorIndexer()}
        self.layout = Layout(columns=columns or {}, skip_comments=skip_comments)

    @overrides(check_signature=False)
    def _read(self, file_path: Any) -> Iterator[Instance]:
        pairs = deque(self.read_pairs(file_path))
        # Counted before sharding, so that all processes of a run weigh the classes alike.
        shares = {
            label: TensorField(torch.tensor(count / len(pairs)))
            for label, count in Counter(pair.label for pair in pairs).items()
        }
        # A pair's text is let go once it is an instance, which lowers the peak of a large corpus.
        unread = (pairs.popleft() for _ in range(len(pairs)))
        for chunk in chunked(self.shard_iterable(unread), _PAIRS_AT_ONCE):
            for pair, fields in zip(chunk, self._pair_fields(chunk, cached=True), strict=True):
                fields["place"] = MetadataField(pair.place)
                if pair.label is not None:
                    fields["label"] = ConnectiveField(pair.label, pair.place)
                    fields["label_share"] = shares[pair.label]
                yield Instance(fields)

    @overrides(check_signature=False)
    def text_to_instance(self, first: str, second: str, label: str | None = None) -> Instance:
        sides = {"first": first, "second": second}
        pair = Pair(get_clause(sides, "first"), get_clause(sides, "second"))
        (instance,) = self.pairs_to_instances([pair])
        if label := label and normalize_label(label):
            instance.add_field("label", ConnectiveField(label))
        return instance

    def pairs_to_instances(self, pairs: Sequence[Pair]) -> list[Instance]:
        """Make unlabelled instances in one batch. Nothing is stored."""
        return [Instance(fields) for fields in self._pair_fields(pairs, cached=False)]

    def clauses_to_instances(self, texts: Sequence[str]) -> list[Instance]:
        return [Instance({"clause": field}) for field in self._clause_fields(texts, cached=False)]

    @overrides
    def apply_token_indexers(self, instance: Instance) -> None:
        for field in instance.fields.values():
            if isinstance(field, TextField):
                field.token_indexers = self._token_indexers

    def read_pairs(self, data_path: Any) -> list[Pair]:
        named = data_path if isinstance(data_path, dict) else str(data_path)
        return read_pairs(named, self.layout)

    def _pair_fields(self, pairs: Sequence[Pair], cached: bool) -> Iterator[dict[str, Field]]:
        sides = self._clause_fields([text for p in pairs for text in (p.first, p.second)], cached)
        for first, second in zip(sides[0::2], sides[1::2], strict=True):
            yield {"first": first, "second": second}

    def _clause_fields(self, texts: Sequence[str], cached: bool) -> list[ClauseField]:
        clauses = [normalize_clause(text) if self._normalize else text for text in texts]
        if cached and isinstance(self._tokenizer, ParsedClauseTokenizer | WordTokenizer):
            return [ClauseField(tokens) for tokens in self._tokenizer.tokenize_corpus(clauses)]
        return [ClauseField(tokens) for tokens in self._tokenizer.batch_tokenize(clauses)]


class DesseReader(PairReader):
    """Reads `train`, `validation` or `test` of DeSSE, or a file in DeSSE's own layout."""

    label_count: int

    @overrides
    def read_pairs(self, data_path: Any) -> list[Pair]:
        if data_path in SPLITS:
            return read_desse(self.label_count, data_path)
        if is_named(str(data_path)) or not str(data_path).endswith(".csv"):
            return super().read_pairs(data_path)
        return read_desse_file(data_path)


@DatasetReader.register("desse5")
class Desse5Reader(DesseReader):
    label_count = 5


@DatasetReader.register("desse8")
class Desse8Reader(DesseReader):
    label_count = 8
