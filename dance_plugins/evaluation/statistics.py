"""Intervals and tests. Pairs from one document are alike, so documents are what is resampled.

Every draw starts from the same seed, so a model's figures do not depend on the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from dance_plugins.evaluation.scores import Score

RESAMPLES = 2000
PAPER_SAMPLES = 16
PAPER_SHARE = 0.9
_DRAWS_AT_ONCE = 250
_SEED = 0


@dataclass(frozen=True)
class Answers:
    """A model's answers to a test set, as indices. Several seeds are pooled, with equal weight."""

    documents: np.ndarray
    gold: np.ndarray
    predicted: np.ndarray
    """(seeds, pairs)."""
    num_labels: int

    def counts(self, groups: np.ndarray) -> sparse.csr_array:
        """A flat confusion matrix for each group of pairs."""
        cells = self.gold * self.num_labels + self.predicted
        rows = np.broadcast_to(groups, cells.shape)
        weights = np.full(cells.size, 1 / len(cells))
        shape = groups.max() + 1, self.num_labels**2
        return sparse.csr_array((weights, (rows.ravel(), cells.ravel())), shape=shape)

    @cached_property
    def by_document(self) -> sparse.csr_array:
        return self.counts(self.documents)

    @cached_property
    def confusion(self) -> np.ndarray:
        return self.square(self.by_document.sum(axis=0))

    @cached_property
    def resampled(self) -> np.ndarray:
        """The confusion matrix of each bootstrap sample of the documents."""
        random, count = np.random.default_rng(_SEED), self.by_document.shape[0]
        draws = (random.multinomial(count, np.full(count, 1 / count), size) for size in _sizes())
        return self.square(np.concatenate([weights @ self.by_document for weights in draws]))

    def square(self, flat: np.ndarray) -> np.ndarray:
        return flat.reshape(*flat.shape[:-1], self.num_labels, self.num_labels)


def _sizes() -> Iterator[int]:
    return (min(_DRAWS_AT_ONCE, RESAMPLES - done) for done in range(0, RESAMPLES, _DRAWS_AT_ONCE))


def _with_interval(value: np.ndarray, resampled: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"value": float(value), "low": float(low), "high": float(high)}


def estimate(answers: Answers, score: Score) -> dict[str, float]:
    """A score with its 95% percentile interval."""
    return _with_interval(score(answers.confusion), score(answers.resampled))


def paper_protocol(answers: Answers, score: Score) -> dict[str, float]:
    """Mean and deviation over 16 samples of 90% of the pairs, as in Gao et al. (2021).

    The samples are drawn without replacement, which is what gives the paper's small deviations.
    """
    pairs = len(answers.gold)
    kept = np.arange(pairs) < max(1, round(PAPER_SHARE * pairs))
    samples = np.random.default_rng(_SEED).permuted(np.tile(kept, (PAPER_SAMPLES, 1)), axis=1)
    scores = score(answers.square(samples.astype(float) @ answers.counts(np.arange(pairs))))
    return {"mean": float(scores.mean()), "deviation": float(scores.std(ddof=1))}


def compare(first: Answers, second: Answers, score: Score) -> dict[str, float]:
    """How far `first` is above `second`, with its interval and a two-sided `p`.

    The test is a paired permutation test: each document's answers change sides at random.
    """
    difference = score(first.confusion) - score(second.confusion)
    gap = second.by_document - first.by_document
    random, as_large = np.random.default_rng(_SEED), 0
    for size in _sizes():
        moved = first.square((random.random((size, gap.shape[0])) < 0.5).astype(float) @ gap)
        # Pooled counts are fractions, and a cell that empties must not keep a rounding error.
        one, other = (first.confusion + moved).round(9), (second.confusion - moved).round(9)
        as_large += int((abs(score(one) - score(other)) >= abs(difference) - 1e-9).sum())
    resampled = score(first.resampled) - score(second.resampled)
    return _with_interval(difference, resampled) | {"p": (as_large + 1) / (RESAMPLES + 1)}
