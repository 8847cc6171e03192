"""Which pairs go into which batch."""

import math
import random

import numpy as np

_BATCHES_PER_POOL = 20


class PairSampler:
    """Batches of similar lengths and of near-equal size, at most `batch_size`.

    With `balance_labels`, an epoch has as many pairs as the data, drawn evenly from the labels.
    """

    def __init__(self, batch_size: int, shuffle: bool, balance_labels: bool) -> None:
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.balance_labels = balance_labels
        self.min_batches = 0

    def batches(self, lengths: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
        """One epoch, as indices into `lengths` and `labels`."""
        # Drawn from Python's generator, which a run's seed sets.
        rng = np.random.default_rng(random.getrandbits(64))
        order = _draw_evenly(labels, rng) if self.balance_labels else np.arange(len(labels))
        if self.shuffle:
            rng.shuffle(order)
        # Sorting only within pools saves most padding, and still mixes the batches each epoch.
        pools = np.arange(len(order)) // (_BATCHES_PER_POOL * self.batch_size)
        batches = np.array_split(order[np.lexsort((lengths[order], pools))], self.count(len(order)))
        return [batches[i] for i in rng.permutation(len(batches))] if self.shuffle else batches

    def count(self, pairs: int) -> int:
        return max(math.ceil(pairs / self.batch_size), self.min_batches)


def _draw_evenly(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """No pair is drawn again before all others of its label have been."""
    kinds = rng.permutation(np.unique(labels))
    drawn = []
    for position, label in enumerate(kinds):
        group = rng.permutation(np.flatnonzero(labels == label))
        drawn.append(np.resize(group, len(range(position, len(labels), len(kinds)))))
    return np.concatenate(drawn)
