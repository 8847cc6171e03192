"""The DataLoader for training and evaluation."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import Any

import numpy as np
import torch
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.data_loaders.data_collator import allennlp_collate
from allennlp.nn.util import dist_reduce, move_to_device
from overrides import overrides
from torch.distributed import ReduceOp

from dance_plugins.data.instance_store import InstanceStore
from dance_plugins.data.pair_sampler import PairSampler
from dance_plugins.errors import DanceError

_INSTANCES_IN_FLIGHT = 10_000


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Reading and batching make millions of objects, and Python would scan them over and over."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@DataLoader.register("pairs")
class PairLoader(DataLoader):
    """A loader of labelled pairs, which keeps them small, loses none, and repeats exactly.

    `num_workers` processes read and parse, and the order does not depend on their number. In
    distributed training every process gets the same number of batches; AllenNLP would drop the
    batches that one has more than another.
    """

    _vocab: Vocabulary

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        batch_size: int,
        shuffle: bool = False,
        balance_labels: bool = False,
        batches_per_epoch: int | None = None,
        num_workers: int = 0,
        start_method: str = "fork",
    ) -> None:
        if batch_size < 1 or (batches_per_epoch is not None and batches_per_epoch < 1):
            raise DanceError("batch_size and batches_per_epoch must be at least 1")
        self.data_path = data_path
        self._sampler = PairSampler(batch_size, shuffle, balance_labels)
        self._batches_per_epoch = batches_per_epoch
        self._device: torch.device | None = None
        self._store = InstanceStore()
        source = MultiProcessDataLoader(
            reader,
            data_path,
            batch_size=1,
            max_instances_in_memory=_INSTANCES_IN_FLIGHT,
            num_workers=num_workers,
            start_method=start_method,
        )
        with _rare_garbage_collection():
            for instance in source.iter_instances():
                self._store.add(instance)
        self._store.finish()
        if not self._store:
            raise DanceError(f"{data_path}: there are no pairs for this process to read")
        self._endless = chain.from_iterable(self._epoch() for _ in count())

    def __len__(self) -> int:
        return self._batches_per_epoch or self._sampler.count(len(self._store))

    def __iter__(self) -> Iterator[TensorDict]:
        limit = self._batches_per_epoch
        for indices in islice(self._endless, limit) if limit else self._epoch():
            with _rare_garbage_collection():
                batch = self._batch(indices)
            yield batch if self._device is None else move_to_device(batch, self._device)

    @overrides
    def iter_instances(self) -> Iterator[Instance]:
        return iter(self._store)

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        self._vocab = vocab
        order = self._store.in_file_order()
        # An unknown label is reported now, and not after an epoch of training.
        for first in sorted(np.unique(self._store.labels()[order], return_index=True)[1]):
            self._store[order[first]]["label"].index(vocab)
        if is_distributed():
            most = dist_reduce(self._sampler.count(len(order)), ReduceOp.MAX)
            if len(order) < most:
                raise DanceError(
                    f"{self.data_path}: the pairs cannot be shared out in equally many batches; "
                    "raise batch_size, or use fewer processes"
                )
            self._sampler.min_batches = most

    @overrides
    def set_target_device(self, device: torch.device) -> None:
        self._device = device

    def _batch(self, indices: np.ndarray) -> TensorDict:
        instances = [self._store[index] for index in indices.tolist()]
        for instance in instances:
            instance.index_fields(self._vocab)
        return allennlp_collate(instances)

    def _epoch(self) -> list[np.ndarray]:
        order = self._store.in_file_order()
        batches = self._sampler.batches(self._store.lengths()[order], self._store.labels()[order])
        return [order[batch] for batch in batches]
