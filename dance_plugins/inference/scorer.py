"""A trained model's probabilities for pairs, calibrated and remembered."""

import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from more_itertools import chunked
from scipy.special import softmax

_BATCH_SIZE = 32
_REMEMBERED_PAIRS = 20_000

Probabilities = Mapping[str, float]


@dataclass(frozen=True)
class Calibration:
    """Turns probabilities from balanced training into those of running text."""

    temperature: float = 1.0
    biases: Mapping[str, float] = field(default_factory=dict)

    def apply(self, probabilities: Probabilities) -> dict[str, float]:
        logs = np.log(np.maximum(list(probabilities.values()), 1e-30)) / self.temperature
        logs += [self.biases.get(label, 0) for label in probabilities]
        return dict(zip(probabilities, softmax(logs).tolist(), strict=True))


class Scorer:
    """Scores a pair once. It remembers a keyed hash of the pair, and never its text."""

    def __init__(self, predictor: Any, calibration: Calibration | None = None) -> None:
        self.predictor = predictor
        self.labels: Sequence[str] = predictor.labels
        self.calibration = calibration or Calibration()
        self.pairs_scored = 0
        self._known: OrderedDict[bytes, Probabilities] = OrderedDict()
        self._secret = secrets.token_bytes(16)
        self._lock = threading.Lock()

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Probabilities]:
        keys = [self._key(*pair) for pair in pairs]
        by_length = sorted(dict(zip(keys, pairs, strict=True)).items(), key=_length)
        with self._lock:
            new = [item for item in by_length if item[0] not in self._known]
            for batch in chunked(new, _BATCH_SIZE):
                inputs = [{"first": first, "second": second} for _, (first, second) in batch]
                predictions = self.predictor.predict_batch_json(inputs)
                for (key, _), prediction in zip(batch, predictions, strict=True):
                    self._known[key] = self.calibration.apply(prediction["probabilities"])
            self.pairs_scored += len(new)
            scores = [self._known[key] for key in keys]
            for key in keys:
                self._known.move_to_end(key)
            while len(self._known) > _REMEMBERED_PAIRS:
                self._known.popitem(last=False)
        return scores

    def forget(self) -> None:
        with self._lock:
            self._known.clear()

    def _key(self, first: str, second: str) -> bytes:
        text = f"{first}\0{second}".encode(errors="surrogatepass")
        return hashlib.blake2b(text, key=self._secret, digest_size=16).digest()


def _length(item: tuple[bytes, tuple[str, str]]) -> int:
    return len(item[1][0]) + len(item[1][1])
