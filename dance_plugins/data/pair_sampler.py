"""Which pairs go into which batch."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from allennlp.data import BatchSampler, Instance
from allennlp.data.fields import TextField
from more_itertools import chunked
from overrides import overrides

from dance_plugins.data.fields import label_of

_BATCHES_PER_POOL = 20


class PairSampler(BatchSampler):
    """Batches of similar lengths and of near-equal size, at most `batch_size`.

    With `balance_labels`, an epoch has as many pairs as the data, drawn evenly from the labels.
    """

    def __init__(self, batch_size: int, shuffle: bool, balance_labels: bool) -> None:
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.balance_labels = balance_labels
        self.min_batches = 0

    @overrides(check_signature=False)
    def get_batch_indices(self, instances: Sequence[Instance]) -> list[list[int]]:
        order = _draw_evenly(instances) if self.balance_labels else list(range(len(instances)))
        if self.shuffle:
            random.shuffle(order)
        # Sorting only within pools saves most padding, and still mixes the batches each epoch.
        order = [
            index
            for pool in chunked(order, _BATCHES_PER_POOL * self.batch_size)
            for index in sorted(pool, key=lambda index: _length(instances[index]))
        ]
        batches = [b.tolist() for b in np.array_split(order, self.get_num_batches(instances))]
        if self.shuffle:
            random.shuffle(batches)
        return batches

    @overrides(check_signature=False)
    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return max(math.ceil(len(instances) / self.batch_size), self.min_batches)

    @overrides(check_signature=False)
    def get_batch_size(self) -> int:
        return self.batch_size


def _length(instance: Instance) -> int:
    return max(len(f.tokens) for f in instance.fields.values() if isinstance(f, TextField))


def _draw_evenly(instances: Sequence[Instance]) -> list[int]:
    """No pair is drawn again before all others of its label have been."""
    by_label = defaultdict(list)
    for index, instance in enumerate(instances):
        by_label[label_of(instance)].append(index)
    groups = random.sample(list(by_label.values()), len(by_label))
    drawn: list[int] = []
    for position, group in enumerate(groups):
        rounds, rest = divmod(len(range(position, len(instances), len(groups))), len(group))
        drawn += group * rounds + random.sample(group, rest)
    return drawn
