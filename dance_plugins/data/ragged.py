"""Rows of different lengths, stored in flat arrays and gathered into padded batches."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np


class RaggedColumn:
    """One output of a token indexer for a whole dataset, such as every clause's word ids.

    Add the rows with `extend`, call `finish`, and then read batches with `take`. An item of a row
    is a boolean, an integer, or a fixed-size tuple of integers.

    # Parameters

    padding : `int`
        The value that fills a batch after the end of each row.
    """

    ends: np.ndarray
    """Row `i` holds the items from `ends[i]` up to `ends[i + 1]`."""

    def __init__(self, padding: int) -> None:
        self._padding = padding
        self._chunks: list[np.ndarray] = []
        self._lengths: list[np.ndarray] = [np.zeros(1, dtype=np.uint8)]
        self._table: np.ndarray | None = None

    def extend(self, rows: Sequence[Sequence[Any]]) -> None:
        self._lengths.append(downcast(np.fromiter(map(len, rows), dtype=np.int64)))
        if (items := np.array(list(chain.from_iterable(rows)))).size:
            self._chunks.append(items if items.dtype == bool else downcast(items.astype(np.int64)))

    def finish(self) -> None:
        self.ends = downcast(np.cumsum(np.concatenate(self._lengths), dtype=np.int64))
        sample = self._chunks[0] if self._chunks else np.zeros(0, dtype=np.int8)
        self._dtype = bool if sample.dtype == bool else np.int64
        # The padding is stored last, so that position -1 selects it.
        padding = np.full((1, *sample.shape[1:]), self._padding, dtype=self._dtype)
        chunks = [*self._chunks, padding if sample.dtype == bool else downcast(padding)]
        self._chunks, self._lengths = [], []
        if any(chunk.dtype == np.int64 for chunk in chunks):
            # Word hashes need 64 bits, but there are few distinct ones.
            self._table = np.unique(np.concatenate([np.unique(chunk) for chunk in chunks]))
            chunks = [downcast(np.searchsorted(self._table, chunk)) for chunk in chunks]
        self._items = np.concatenate(chunks)

    def take(self, positions: np.ndarray) -> np.ndarray:
        """Return the padded batch for `positions`, which come from `padded_positions`."""
        items = self._items.take(positions, axis=0)
        return items.astype(self._dtype) if self._table is None else self._table.take(items)


def padded_positions(ends: np.ndarray, rows: np.ndarray, min_width: int) -> np.ndarray:
    """Return the (batch, width) positions of the items of `rows`, with -1 for padding."""
    starts = ends[rows].astype(np.int64)[:, None]
    lengths = ends[rows + 1][:, None] - starts
    steps = np.arange(max(lengths.max(), min_width))
    return np.where(steps < lengths, starts + steps, -1)


def downcast(integers: np.ndarray) -> np.ndarray:
    """Convert to the smallest signed type that holds every value."""
    bound = max(int(integers.max(initial=0)), -int(integers.min(initial=0)) - 1)
    return integers.astype(np.min_scalar_type(-bound - 1))
