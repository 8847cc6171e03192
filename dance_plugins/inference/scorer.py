"""A trained model's probabilities for pairs, calibrated and remembered."""

import hashlib
import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from cachetools import LRUCache

from dance_plugins.corpora.pair import Pair

_REMEMBERED_PAIRS = 20_000

Probabilities = Mapping[str, float]


def softmax(logits: np.ndarray) -> np.ndarray:
    """SciPy's would add half a second to every start."""
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


@dataclass(frozen=True)
class Calibration:
    """Turns probabilities from balanced training into those of running text."""

    temperature: float = 1.0
    biases: Mapping[str, float] = field(default_factory=dict)

    def apply(self, probabilities: Probabilities) -> dict[str, float]:
        logs = np.log(np.maximum(list(probabilities.values()), 1e-30)) / self.temperature
        logs += [self.biases.get(label, 0) for label in probabilities]
        return dict(zip(probabilities, softmax(logs).tolist(), strict=True))


class Model(Protocol):
    """Threads may call it at once."""

    @property
    def labels(self) -> Sequence[str]: ...

    def probabilities(self, pair: Pair) -> Probabilities: ...


class PredictorModel:
    """A model behind one of AllenNLP's predictors."""

    def __init__(self, predictor: Any) -> None:
        self.labels: Sequence[str] = predictor.labels
        self._predictor, self._lock = predictor, threading.Lock()

    def probabilities(self, pair: Pair) -> Probabilities:
        row: dict[str, Any] = {
            name: getattr(pair, name) for name in ("first", "second", "before", "after")
        }
        if pair.written:
            row |= {"text": pair.written[0], "connective_span": pair.written[1:]}
        with self._lock:
            return self._predictor.predict_json(row)["probabilities"]


class Scorer:
    """Scores each pair by itself, so that no other text can change its probabilities.

    It remembers them under a keyed hash of the pair, and never keeps the text.
    """

    def __init__(self, model: Model, calibration: Calibration | None = None) -> None:
        self.model = model
        self.labels = model.labels
        self.calibration = calibration or Calibration()
        self.pairs_scored = 0
        self._known: LRUCache[bytes, Probabilities] = LRUCache(_REMEMBERED_PAIRS)
        self._secret = secrets.token_bytes(16)
        self._lock = threading.Lock()

    def score(self, pair: Pair) -> Probabilities:
        text = repr((pair.first, pair.second, pair.before, pair.after, pair.written)).encode()
        key = hashlib.blake2b(text, key=self._secret, digest_size=16).digest()
        with self._lock:
            scores = self._known.get(key)
        if scores is None:
            scores = self.calibration.apply(self.model.probabilities(pair))
            with self._lock:
                self._known[key] = scores
                self.pairs_scored += 1
        return scores

    def forget(self) -> None:
        with self._lock:
            self._known.clear()
