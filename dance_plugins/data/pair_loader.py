"""The DataLoader for training and evaluation."""

import gc
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.nn.util import dist_reduce
from overrides import overrides
from torch.distributed import ReduceOp

from dance_plugins.data.batch_columns import BatchColumns
from dance_plugins.data.instance_store import InstanceStore
from dance_plugins.data.pair_sampler import PairSampler
from dance_plugins.data.teacher import Teacher
from dance_plugins.devices import CPU
from dance_plugins.errors import DanceError, input_error
from dance_plugins.nn.uploads import prefetch

_INSTANCES_IN_FLIGHT = 10_000


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Collect garbage less often, to avoid rescanning millions of newly created objects."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _default_start_method() -> str:
    """Windows has no `fork`, and a process that is forked after CUDA starts cannot use a GPU."""
    can_fork = "fork" in multiprocessing.get_all_start_methods()
    return "fork" if can_fork and not torch.cuda.is_available() else "spawn"


@DataLoader.register("pairs")
class PairLoader(DataLoader):
    """Loads labelled pairs, indexes each of them once, and gathers batches from flat arrays.

    For a GPU, a background thread packs the next batches into pinned memory, and each batch is
    uploaded in one asynchronous transfer. In distributed training, every process gets the same
    number of batches, so that AllenNLP drops none of them.

    Registered as a `DataLoader` with the name "pairs".

    # Parameters

    reader : `DatasetReader`
        The reader of the pairs. AllenNLP supplies it.
    data_path : `Any`
        The data to read. AllenNLP supplies it.
    batch_size : `int`
        The maximum number of pairs in a batch.
    shuffle : `bool`, optional (default = `False`)
        If true, the pairs and the batches come in a new random order in each epoch.
    balance_labels : `bool`, optional (default = `False`)
        If true, each epoch draws equally many pairs of each label.
    batches_per_epoch : `int`, optional (default = `None`)
        The number of batches in an epoch. By default, an epoch is one pass over the data.
    num_workers : `int`, optional (default = `0`)
        The number of processes that read and parse. It does not affect the order of the pairs.
    start_method : `str`, optional (default = `None`)
        How those processes start. The default is `"fork"`, or `"spawn"` on Windows and on
        machines with a GPU.
    teacher : `str`, optional (default = `None`)
        The path of a model archive for distillation. Its probabilities for the pairs are computed
        once, cached, and added to each batch as `soft_targets`.
    """

    _vocab: Vocabulary
    _columns: BatchColumns

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        batch_size: int,
        shuffle: bool = False,
        balance_labels: bool = False,
        batches_per_epoch: int | None = None,
        num_workers: int = 0,
        start_method: str | None = None,
        teacher: str | None = None,
    ) -> None:
        if teacher is not None and not Path(teacher).expanduser().is_file():
            raise input_error(teacher, None, "there is no such model archive for the teacher")
        if batch_size < 1 or (batches_per_epoch is not None and batches_per_epoch < 1):
            raise DanceError("batch_size and batches_per_epoch must be at least 1")
        self.data_path = data_path
        self._reader: Any = reader
        self._teacher, self._needs_teacher = teacher, False
        self._sampler = PairSampler(batch_size, shuffle, balance_labels)
        self._batches_per_epoch = batches_per_epoch
        self._device = torch.device("cpu")
        self._store = InstanceStore()
        source = MultiProcessDataLoader(
            reader,
            data_path,
            batch_size=1,
            max_instances_in_memory=_INSTANCES_IN_FLIGHT,
            num_workers=num_workers,
            start_method=start_method or _default_start_method(),
        )
        with _rare_garbage_collection():
            for instance in source.iter_instances():
                self._store.add(instance)
        self._store.finish()
        if not self._store:
            raise DanceError(f"{data_path}: there are no pairs for this process to read")
        self._order = self._store.in_file_order()
        self._endless = chain.from_iterable(self._epoch() for _ in count())

    def __len__(self) -> int:
        return self._batches_per_epoch or self._sampler.count(len(self._store))

    def __iter__(self) -> Iterator[TensorDict]:
        if self._needs_teacher:  # The teacher's device is not known until iteration starts.
            self._add_soft_targets(str(self._teacher))
        limit = self._batches_per_epoch
        batches = islice(self._endless, limit) if limit else self._epoch()
        if self._device.type == "cpu":
            return map(self._columns.batch, batches)
        return prefetch(self._columns.batch, batches, self._device)

    @overrides
    def iter_instances(self) -> Iterator[Instance]:
        return iter(self._store)

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        with _rare_garbage_collection():
            self._vocab, self._columns = vocab, BatchColumns(self._store, vocab)
        self._needs_teacher = self._teacher is not None
        if is_distributed():
            most = dist_reduce(self._sampler.count(len(self._store)), ReduceOp.MAX)
            if len(self._store) < most:
                raise DanceError(
                    f"{self.data_path}: the pairs cannot be split into equally many batches "
                    "per process; raise batch_size, or use fewer processes"
                )
            self._sampler.min_batches = most

    @overrides
    def set_target_device(self, device: torch.device) -> None:
        self._device = torch.device(device)

    def _add_soft_targets(self, archive: str) -> None:
        pair_at = {pair.place: pair for pair in self._reader.read_pairs(self.data_path)}
        pairs = [pair_at[place] for place in self._store.places(np.arange(len(self._store)))]
        label_of = self._vocab.get_index_to_token_vocabulary("labels")
        teacher = Teacher(
            archive, (self._device.index or 0) if self._device.type == "cuda" else CPU
        )
        targets = teacher.probabilities(pairs, [label_of[i] for i in range(len(label_of))])
        self._columns.add_tensor("soft_targets", targets)
        self._needs_teacher = False

    def _epoch(self) -> list[np.ndarray]:
        order = self._order
        batches = self._sampler.batches(self._store.lengths()[order], self._store.labels()[order])
        return [order[batch] for batch in batches]
