"""A trained model's probabilities for the training data, as soft targets for distillation."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.models.archival import Archive, load_archive
from allennlp.predictors import Predictor
from more_itertools import chunked
from tqdm import tqdm

from dance_plugins.corpora.pair import Pair, as_known
from dance_plugins.devices import choose_device
from dance_plugins.errors import input_error
from dance_plugins.settings import cache_dir
from dance_plugins.storage.blob_cache import BlobCache
from dance_plugins.storage.bundled import find_archive
from dance_plugins.storage.reading import checksum

_LABELS_KEY = b"labels"
_BATCH_SIZE = 256


def load_teacher(archive: str) -> Any:
    """Return a teacher's predictor on the trainer's device."""
    return Predictor.from_archive(_load(archive))


def _load(archive: str) -> Archive:
    # Building a model draws random numbers, and a run must not depend on whether it was built.
    with torch.random.fork_rng(devices=[]):
        return load_archive(Path(find_archive(archive)).expanduser(), choose_device())


class Teacher:
    """Scores pairs with an archived model, and caches the scores on disk by archive and text.

    The archive is loaded only if a pair is missing from the cache. The cache is written after every
    batch, so an interrupted run resumes where it stopped.
    """

    def __init__(self, archive: str) -> None:
        self._archive = archive
        name = f"teacher-v1-{checksum(Path(archive).expanduser())[:16]}.sqlite"
        self._cache = BlobCache(cache_dir() / name, "probabilities")

    def probabilities(self, pairs: Sequence[Pair], labels: Sequence[str]) -> np.ndarray:
        """Return a (pairs, labels) array, in which each row is normalized over `labels`."""
        own_labels = self._labels()
        labels = [as_known(label, own_labels) for label in labels]
        if unknown := [label for label in labels if label not in own_labels]:
            cause = f'the teacher does not know the label "{unknown[0]}" of the training data'
            raise input_error(self._archive, None, f"{cause}; it has: {', '.join(own_labels)}")
        keys = [_key(pair) for pair in pairs]
        scores = self._cache.get(keys)
        missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in scores}
        # Pairs of similar length need little padding.
        order = sorted(missing, key=lambda key: len(missing[key].first + missing[key].second))
        progress = tqdm(order, "Scoring with the teacher", unit=" pairs", disable=not order or None)
        for batch in chunked(progress, _BATCH_SIZE):
            scored = dict(zip(batch, self._score([missing[key] for key in batch]), strict=True))
            self._cache.put(scored)
            scores |= scored
        table = np.frombuffer(b"".join(scores[key] for key in keys), dtype=np.float32)
        kept = table.reshape(len(keys), -1)[:, [own_labels.index(label) for label in labels]]
        kept = kept.clip(min=np.finfo(np.float32).tiny)
        return kept / kept.sum(axis=1, keepdims=True)

    def _labels(self) -> list[str]:
        if stored := self._cache.get([_LABELS_KEY]):
            return json.loads(stored[_LABELS_KEY])
        labels = self._loaded.model.labels
        self._cache.put({_LABELS_KEY: json.dumps(labels).encode()})
        return labels

    def _score(self, pairs: Sequence[Pair]) -> list[bytes]:
        reader = self._loaded.validation_dataset_reader
        instances = reader.pairs_to_instances(pairs)
        for instance in instances:
            reader.apply_token_indexers(instance)
        outputs = self._loaded.model.forward_on_instances(instances)
        return [output["probabilities"].astype(np.float32).tobytes() for output in outputs]

    @cached_property
    def _loaded(self) -> Any:
        archive = _load(self._archive)
        if not hasattr(archive.model, "labels"):
            raise input_error(self._archive, None, "a teacher must be one of DAnCE's models")
        archive.model.eval()
        return archive


def _key(pair: Pair) -> bytes:
    text = json.dumps([pair.first, pair.second, pair.before, pair.after, pair.written])
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
