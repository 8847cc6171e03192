"""Scores computed from confusion matrices of shape (..., gold label, predicted label)."""

from collections.abc import Callable, Sequence

import numpy as np

Score = Callable[[np.ndarray], np.ndarray]


def confusion_matrix(
    gold: Sequence[str], predicted: Sequence[str], labels: Sequence[str]
) -> np.ndarray:
    index = {label: i for i, label in enumerate(labels)}
    matrix = np.zeros((len(labels), len(labels)))
    np.add.at(matrix, ([index[g] for g in gold], [index[p] for p in predicted]), 1)
    return matrix


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Divide elementwise, defining 0 / 0 as 0."""
    return top / np.where(bottom == 0, 1, bottom)


def equalize(confusion: np.ndarray) -> np.ndarray:
    """Normalize the rows so that all gold labels have equal weight, as in a balanced test set."""
    return ratio(confusion, confusion.sum(axis=-1, keepdims=True))


def accuracy(confusion: np.ndarray) -> np.ndarray:
    return ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum(axis=(-2, -1)))


def f1_by_label(confusion: np.ndarray) -> np.ndarray:
    return ratio(2 * np.diagonal(confusion, axis1=-2, axis2=-1), _gold_and_predicted(confusion))


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    """Return the mean F1 over the labels that are gold or predicted, as in scikit-learn."""
    present = (_gold_and_predicted(confusion) > 0).sum(axis=-1)
    return ratio(f1_by_label(confusion).sum(axis=-1), present)


def _gold_and_predicted(confusion: np.ndarray) -> np.ndarray:
    return confusion.sum(axis=-1) + confusion.sum(axis=-2)
