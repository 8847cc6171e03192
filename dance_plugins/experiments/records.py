"""What is recorded of a run, and when two records are of the same run."""

import hashlib
import json
from collections import Counter
from functools import cache
from typing import Any

from pydantic import BaseModel

from dance_plugins.corpora.disrpt import read_relations
from dance_plugins.corpora.pair import Pair
from dance_plugins.corpora.rows import Layout
from dance_plugins.data.datasets import SPLITS, read_pairs
from dance_plugins.experiments.grid import PlannedRun

_READING = ("type", "columns", "skip_comments", "relation_types", "level", "direction")


class _SplitFacts(BaseModel):
    sha256: str
    labels: dict[str, int]


class _DataFacts(BaseModel):
    train: _SplitFacts
    validation: _SplitFacts
    test: _SplitFacts


class Curves(BaseModel):
    training_loss: list[float]
    validation_loss: list[float]
    training_macro_f1: list[float]
    validation_macro_f1: list[float]


class Record(BaseModel):
    dataset: str
    model: str
    seed: int
    equal_labels: bool
    config: dict[str, Any]
    data: _DataFacts


class FinishedRecord(Record):
    seconds: float
    best_epoch: int
    curves: Curves
    versions: dict[str, str]
    machine: dict[str, Any]
    examples: list[dict[str, Any]]


def first_record(run: PlannedRun) -> dict[str, Any]:
    config = run.config()
    reader = config.get("dataset_reader", {})
    data = {}
    for split in SPLITS:
        limit = reader.get("max_instances") if split == "train" else None
        data[split] = _describe(json.dumps([data_path(run, config, split), reading(config), limit]))
    return {
        "dataset": run.dataset_name,
        "model": run.model,
        "seed": run.seed,
        "equal_labels": run.dataset.equal_labels,
        "label_mix": run.dataset.label_mix,
        "config": config,
        "data": data,
    }


def changed_part(earlier: dict[str, Any], record: dict[str, Any]) -> str | None:
    """Work that was done under another record is never taken for this one."""
    limit = record["config"].get("dataset_reader", {}).get("max_instances")
    # Version 0.2 counted the pairs past the limit too.
    if limit and sum(earlier["data"]["train"]["labels"].values()) > limit:
        earlier = earlier | {"data": earlier["data"] | {"train": record["data"]["train"]}}
    for key in ("config", "data", "equal_labels"):
        if earlier[key] != record[key]:
            return key
    has_changed = "code" in earlier and "code" in record and earlier["code"] != record["code"]
    return "plugin's code" if has_changed else None


def data_path(run: PlannedRun, config: dict[str, Any], split: str) -> Any:
    return config.get(f"{split}_data_path") or f"{run.dataset.path.rstrip('/')}/{split}"


def reading(config: dict[str, Any]) -> dict[str, Any]:
    """The reader's settings that decide which pairs a file gives."""
    reader = config.get("dataset_reader", {})
    kept = {key: reader[key] for key in _READING if key in reader}
    is_disrpt = str(kept.pop("type", "")).startswith("disrpt")
    return kept | {"type": "disrpt"} if is_disrpt else kept


def forget_data() -> None:
    _describe.cache_clear()


@cache
def _describe(arguments: str) -> dict[str, Any]:
    """The checksum is over the pairs, so a file's format and place do not enter it."""
    path, settings, limit = json.loads(arguments)
    pairs: list[Pair]
    if settings.pop("type", None):
        pairs = read_relations(path, **settings)
    else:
        pairs = read_pairs(path, Layout(**settings))
    sha256 = hashlib.sha256()
    for pair in (pairs := pairs[:limit]):
        if pair.label is None and pair.place:
            raise pair.place.error('"label" is missing or empty; an experiment needs it')
        sha256.update(json.dumps([pair.first, pair.second, pair.label, pair.source]).encode())
    return {"sha256": sha256.hexdigest(), "labels": dict(Counter(pair.label for pair in pairs))}
