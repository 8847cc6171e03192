"""Indexes a dataset once and builds batches from arrays, without `Instance` objects."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.data import Field, Instance, TensorDict, TokenIndexer, Vocabulary
from allennlp.data.data_loaders.data_collator import allennlp_collate
from allennlp.data.fields import MetadataField, TensorField
from more_itertools import chunked

from dance_plugins.data.instance_store import InstanceStore, StoredTexts
from dance_plugins.data.ragged import RaggedColumn, padded_positions

_ROWS_AT_ONCE = 4096
# A function from the row numbers of a batch to the batch's value for one field.
_Gather = Callable[[np.ndarray], Any]


class BatchColumns:
    """Builds the same batches from the stored instances as AllenNLP's `allennlp_collate`.

    Text, labels, metadata and fixed-shape tensors are prepared once. Other field types, and
    indexers with custom padding, go through AllenNLP's collation for each batch.
    """

    def __init__(self, store: InstanceStore, vocab: Vocabulary) -> None:
        self._gathers: dict[str, _Gather] = {"place": store.places}
        self.add_tensor("label", store.label_ids(vocab))
        for name, texts in store.texts.items():
            self._gathers[name] = _text_gather(texts, vocab)
        for name, fields in store.other_fields.items():
            self._gathers[name] = _field_gather(fields, vocab)

    def add_tensor(self, name: str, values: np.ndarray) -> None:
        """Add a field to every batch. `values` has a row for each stored instance."""
        self._gathers[name] = lambda rows: torch.from_numpy(values[rows])

    def batch(self, rows: np.ndarray) -> TensorDict:
        return {name: gather(rows) for name, gather in self._gathers.items()}


class _IndexedTexts:
    """The output of one token indexer for one text field."""

    def __init__(self, indexer: TokenIndexer, padding: Mapping[str, int]) -> None:
        self._indexer, self._padding = indexer, padding
        self._columns: dict[str, RaggedColumn] = {}

    def extend(self, texts: Sequence[Any], vocab: Vocabulary) -> None:
        indexed = [self._indexer.tokens_to_indices(tokens, vocab) for tokens in texts]
        for key in indexed[0]:
            column = self._columns.setdefault(key, RaggedColumn(self._padding.get(key, 0)))
            column.extend([row[key] for row in indexed])

    def finish(self) -> None:
        """Group the columns whose rows have the same lengths, so that they share positions."""
        self._groups: list[tuple[np.ndarray, dict[str, RaggedColumn]]] = []
        for key, column in self._columns.items():
            column.finish()
            group = next((g for g in self._groups if np.array_equal(g[0], column.ends)), None)
            if group is None:
                self._groups.append(group := (column.ends, {}))
            column.ends, group[1][key] = group[0], column

    def __call__(self, rows: np.ndarray) -> dict[str, torch.Tensor]:
        tensors: dict[str, torch.Tensor] = {}
        for ends, columns in self._groups:
            positions = padded_positions(ends, rows, self._indexer._token_min_padding_length or 1)
            tensors |= {key: torch.from_numpy(c.take(positions)) for key, c in columns.items()}
        return tensors


def _padding_values(indexer: TokenIndexer) -> Mapping[str, int] | None:
    """Return the indexer's non-zero padding values by key, or None if it has custom padding."""
    pads_with_zeros = all(
        getattr(type(indexer), method) is getattr(TokenIndexer, method)
        for method in ("as_padded_tensor_dict", "get_padding_lengths")
    )
    return {} if pads_with_zeros else getattr(indexer, "padding_values", None)


def _text_gather(texts: StoredTexts, vocab: Vocabulary) -> _Gather:
    paddings = {name: _padding_values(indexer) for name, indexer in texts.indexers.items()}
    indexed = {n: _IndexedTexts(texts.indexers[n], p) for n, p in paddings.items() if p is not None}
    others = {name: indexer for name, indexer in texts.indexers.items() if name not in indexed}
    for chunk in chunked(map(texts.tokens, range(len(texts))), _ROWS_AT_ONCE):
        for columns in indexed.values():
            columns.extend(chunk, vocab)
    for columns in indexed.values():
        columns.finish()

    def gather(rows: np.ndarray) -> dict[str, Any]:
        tensors = {name: columns(rows) for name, columns in indexed.items()}
        if others:
            fields = [texts.kind(texts.tokens(row), others) for row in rows.tolist()]
            for field in fields:
                field.index(vocab)
            tensors |= _collate(fields)
        return {name: tensors[name] for name in texts.indexers}

    return gather


def _field_gather(fields: Sequence[Any], vocab: Vocabulary) -> _Gather:
    kinds = set(map(type, fields))
    if kinds == {MetadataField}:
        return lambda rows: [fields[row].metadata for row in rows.tolist()]
    if kinds == {TensorField} and len({field.tensor.shape for field in fields}) == 1:
        stacked = torch.stack([field.tensor for field in fields])
        return lambda rows: stacked.index_select(0, torch.from_numpy(rows))
    for field in fields:
        field.index(vocab)
    return lambda rows: _collate([fields[row] for row in rows.tolist()])


def _collate(fields: Sequence[Field]) -> Any:
    return allennlp_collate([Instance({"field": field}) for field in fields])["field"]
