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

from dance_plugins.corpora.pair import UNLABELLED
from dance_plugins.data.batch_columns import BatchColumns
from dance_plugins.data.fields import NO_LABEL
from dance_plugins.data.instance_store import InstanceStore
from dance_plugins.data.pair_sampler import PairSampler
from dance_plugins.data.teacher import Teacher
from dance_plugins.errors import DanceError, input_error
from dance_plugins.nn.uploads import prefetch
from dance_plugins.storage.bundled import find_archive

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
        once, cached, and added to each batch as `soft_targets`. It runs on the trainer's device.
    unlabelled_per_label : `int`, optional (default = `None`)
        Of the unlabelled pairs to which the teacher gives the same label, at most this many are
        used. This keeps the pairs of rare labels, and drops most of a common one's.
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
        unlabelled_per_label: int | None = None,
    ) -> None:
        teacher = None if teacher is None else find_archive(teacher)
        if teacher is not None and not Path(teacher).is_file():
            raise input_error(teacher, None, "there is no such model archive for the teacher")
        if batch_size < 1 or (batches_per_epoch is not None and batches_per_epoch < 1):
            raise DanceError("batch_size and batches_per_epoch must be at least 1")
        self.data_path = data_path
        self._reader: Any = reader
        self._teacher, self._unlabelled_per_label = teacher, unlabelled_per_label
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
        has_unlabelled = self._store.has_label(UNLABELLED)
        if has_unlabelled and teacher is None:
            raise DanceError("unlabelled pairs need a teacher, and can be used only for training")
        if unlabelled_per_label is not None and not (has_unlabelled and unlabelled_per_label > 0):
            raise DanceError("unlabelled_per_label needs unlabelled pairs, and must be at least 1")
        self._order, self._labels = self._store.in_file_order(), self._store.labels()
        self._endless = chain.from_iterable(self._epoch() for _ in count())

    def __len__(self) -> int:
        return self._batches_per_epoch or self._sampler.count(len(self._order))

    def __iter__(self) -> Iterator[TensorDict]:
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
        if self._teacher is not None:
            self._add_soft_targets(self._teacher)
        if is_distributed():
            most = dist_reduce(self._sampler.count(len(self._order)), ReduceOp.MAX)
            if len(self._order) < most:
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
        teacher = Teacher(archive)
        targets = teacher.probabilities(pairs, [label_of[i] for i in range(len(label_of))])
        self._columns.add_tensor("soft_targets", targets)
        if self._store.has_label(UNLABELLED):
            gold = self._store.label_ids(self._vocab)
            self._labels = np.where(gold == NO_LABEL, targets.argmax(axis=1), gold)
            self._order = self._without_surplus(self._store.in_file_order(), gold == NO_LABEL)

    def _without_surplus(self, order: np.ndarray, is_unlabelled: np.ndarray) -> np.ndarray:
        """Drop a random part of the unlabelled pairs of each label that has too many."""
        if self._unlabelled_per_label is None:
            return order
        rows = np.random.default_rng(0).permutation(order[is_unlabelled[order]])
        groups = (rows[self._labels[rows] == label] for label in np.unique(self._labels))
        surplus = np.concatenate([group[self._unlabelled_per_label :] for group in groups])
        return order[~np.isin(order, surplus)]

    def label_counts(self) -> np.ndarray:
        """Return the number of pairs with each gold label of the vocabulary."""
        gold = self._store.label_ids(self._vocab)
        return np.bincount(gold[gold != NO_LABEL], minlength=self._vocab.get_vocab_size("labels"))

    def _epoch(self) -> list[np.ndarray]:
        order = self._order
        batches = self._sampler.batches(self._store.lengths()[order], self._labels[order])
        return [order[batch] for batch in batches]
