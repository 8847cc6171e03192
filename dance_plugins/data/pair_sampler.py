"""Assigns pairs to batches."""

import math
import random

import numpy as np

_BATCHES_PER_POOL = 20


class PairSampler:
    """Groups pairs of similar length into nearly equal batches of at most `batch_size` pairs.

    With `balance_labels`, an epoch has as many pairs as the data, drawn evenly from the labels.
    """

    def __init__(self, batch_size: int, shuffle: bool, balance_labels: bool) -> None:
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.balance_labels = balance_labels
        self.min_batches = 0

    def batches(self, lengths: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
        """Return the batches of one epoch, as indices into `lengths` and `labels`."""
        # Seed NumPy from Python's generator, so that the run's seed determines the order.
        rng = np.random.default_rng(random.getrandbits(64))
        order = _draw_evenly(labels, rng) if self.balance_labels else np.arange(len(labels))
        if self.shuffle:
            rng.shuffle(order)
        # Sorting within pools avoids most padding and still varies the batches between epochs.
        pools = np.arange(len(order)) // (_BATCHES_PER_POOL * self.batch_size)
        batches = np.array_split(order[np.lexsort((lengths[order], pools))], self.count(len(order)))
        return [batches[i] for i in rng.permutation(len(batches))] if self.shuffle else batches

    def count(self, pairs: int) -> int:
        return max(math.ceil(pairs / self.batch_size), self.min_batches)


def _draw_evenly(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sample the labels evenly, using every pair of a label before repeating any of them."""
    kinds = rng.permutation(np.unique(labels))
    drawn = []
    for position, label in enumerate(kinds):
        group = rng.permutation(np.flatnonzero(labels == label))
        drawn.append(np.resize(group, len(range(position, len(labels), len(kinds)))))
    return np.concatenate(drawn)
