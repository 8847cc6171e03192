"""Accuracy and F1 from one confusion matrix."""

import torch
from allennlp.nn.util import dist_reduce_sum
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor

from dance_plugins.evaluation.scores import accuracy, f1_by_label, macro_f1

# On a GPU, the progress bar's scores are refreshed once in this many training steps.
_STEPS_BETWEEN_REFRESHES = 50


class ConnectiveScores(Metric):
    """Computes `accuracy` and `macro_f1`, and at the end of an epoch also `f1_<label>`.

    As in scikit-learn, the macro average covers the labels that occur in the gold data or the
    predictions. The counts stay on their device. In distributed training, they are summed across
    processes once, on reset.
    """

    _counts: Tensor
    _latest: dict[str, float]
    _lag: int

    def __init__(self, labels: list[str]) -> None:
        self._labels = labels
        self.reset()

    @overrides(check_signature=False)
    def __call__(self, predictions: Tensor, gold_labels: Tensor) -> None:
        cells = gold_labels * len(self._labels) + predictions.argmax(dim=1)
        self._counts = self._counts.to(cells.device).index_add(0, cells, torch.ones_like(cells))

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False, may_lag: bool = False) -> dict[str, float]:
        """Return the metrics.

        Reading the counts from a GPU forces a synchronization. With `may_lag`, most calls avoid it
        by returning the previous values.
        """
        if may_lag and not (reset or self._counts.is_cpu) and self._lag < _STEPS_BETWEEN_REFRESHES:
            self._lag += 1
            return dict(self._latest)
        counts = dist_reduce_sum(self._counts) if reset else self._counts
        confusion = counts.cpu().numpy().reshape(len(self._labels), -1)
        scores = {"accuracy": float(accuracy(confusion)), "macro_f1": float(macro_f1(confusion))}
        self._latest, self._lag = dict(scores), 0
        if reset:
            f1 = f1_by_label(confusion)
            scores |= {f"f1_{label}": float(f1[i]) for i, label in enumerate(self._labels)}
            self.reset()
        return scores

    @overrides
    def reset(self) -> None:
        self._counts = torch.zeros(len(self._labels) ** 2, dtype=torch.long)
        self._lag = _STEPS_BETWEEN_REFRESHES
