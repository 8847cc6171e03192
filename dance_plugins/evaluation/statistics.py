"""Confidence intervals and significance tests.

Pairs from the same document are correlated, so the unit of resampling is the document. With several
training seeds, a score is the mean over the seeds, and the uncertainty of that mean is added to
every resample. The random generators have fixed seeds, so a model's results do not depend on which
other models are in the report.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from dance_plugins.evaluation.scores import Score

RESAMPLES = 2000
PAPER_SAMPLES = 16
PAPER_SHARE = 0.9
_DRAWS_PER_BATCH = 250
_SEED = 0


@dataclass(frozen=True)
class Answers:
    """A model's predictions for a test set, as label indices."""

    documents: np.ndarray
    gold: np.ndarray
    predicted: np.ndarray
    """The predicted labels, with shape (seeds, pairs)."""
    num_labels: int

    def counts(self, groups: np.ndarray) -> sparse.csr_array:
        """Return a flattened confusion matrix for each group of pairs, averaged over the seeds."""
        cells = self.gold * self.num_labels + self.predicted
        rows = np.broadcast_to(groups, cells.shape)
        weights = np.full(cells.size, 1 / len(cells))
        shape = groups.max() + 1, self.num_labels**2
        return sparse.csr_array((weights, (rows.ravel(), cells.ravel())), shape=shape)

    @cached_property
    def seeds(self) -> list["Answers"]:
        return [replace(self, predicted=row[None]) for row in self.predicted]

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
    return (
        min(_DRAWS_PER_BATCH, RESAMPLES - done) for done in range(0, RESAMPLES, _DRAWS_PER_BATCH)
    )


def mean_over_seeds(answers: Answers, score: Score) -> np.ndarray:
    """Return the mean of the seeds' scores, which is the value that every table reports."""
    return np.mean([score(seed.confusion) for seed in answers.seeds], axis=0)


def _resampled(answers: Answers, score: Score) -> np.ndarray:
    return np.mean([score(seed.resampled) for seed in answers.seeds], axis=0)


def _seed_errors(answers: Answers, score: Score, stream: int = 0) -> np.ndarray:
    """Sample the error of the mean over seeds, as its standard error times Student's t.

    The error cannot be estimated from a single seed, so in that case the samples are all zero.
    Different values of `stream` give independent samples.
    """
    scores = np.array([score(seed.confusion) for seed in answers.seeds])
    if len(scores) == 1:
        return np.zeros(RESAMPLES)
    draws = np.random.default_rng([_SEED, stream + 1]).standard_t(len(scores) - 1, RESAMPLES)
    return draws * scores.std(ddof=1) / np.sqrt(len(scores))


def _with_interval(value: np.ndarray, resampled: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"value": float(value), "low": float(low), "high": float(high)}


def estimate(answers: Answers, score: Score) -> dict[str, float]:
    """Return a score and its 95% percentile interval, which covers both documents and seeds."""
    resampled = _resampled(answers, score) + _seed_errors(answers, score)
    return _with_interval(mean_over_seeds(answers, score), resampled.clip(0, 1))


def paper_protocol(answers: Answers, score: Score) -> dict[str, float]:
    """Return the mean and standard deviation over 16 samples of 90% of the pairs.

    This is the protocol of Gao et al. (2021). The samples are drawn without replacement, which
    explains the small standard deviations in that paper.
    """
    pairs = len(answers.gold)
    kept = np.arange(pairs) < max(1, round(PAPER_SHARE * pairs))
    samples = np.random.default_rng(_SEED).permuted(np.tile(kept, (PAPER_SAMPLES, 1)), axis=1)
    counts = (samples.astype(float) @ seed.counts(np.arange(pairs)) for seed in answers.seeds)
    scores = np.mean([score(answers.square(flat)) for flat in counts], axis=0)
    return {"mean": float(scores.mean()), "deviation": float(scores.std(ddof=1))}


def _permuted(first: Answers, second: Answers, score: Score) -> np.ndarray:
    """Return the difference in score for each permutation. Every call swaps the same documents."""
    gap = second.by_document - first.by_document
    random, differences = np.random.default_rng(_SEED), []
    for size in _sizes():
        moved = first.square((random.random((size, gap.shape[0])) < 0.5).astype(float) @ gap)
        differences.append(score(first.confusion + moved) - score(second.confusion - moved))
    return np.concatenate(differences)


def compare(first: Answers, second: Answers, score: Score) -> dict[str, float]:
    """Return the score of `first` minus that of `second`, its interval and a two-sided p-value.

    The test is a paired permutation test, which swaps the two models' predictions for each document
    with probability 0.5. A permuted difference is the mean over all pairings of their seeds, plus
    the sampled errors of both means over seeds.
    """
    difference = mean_over_seeds(first, score) - mean_over_seeds(second, score)
    seed_errors = _seed_errors(first, score) - _seed_errors(second, score, stream=1)
    pairings = product(first.seeds, second.seeds)
    permuted = np.mean([_permuted(one, other, score) for one, other in pairings], axis=0)
    as_large = int((abs(permuted + seed_errors) >= abs(difference) - 1e-9).sum())
    resampled = _resampled(first, score) - _resampled(second, score) + seed_errors
    return _with_interval(difference, resampled.clip(-1, 1)) | {
        "p": (as_large + 1) / (RESAMPLES + 1)
    }
