"""Reads pairs from a data path, which is a file or a dataset split such as `desse5/test`."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from more_itertools import map_reduce
from pydantic import BaseModel, PositiveInt

from dance_plugins.corpora.desse import read_desse
from dance_plugins.corpora.pair import UNLABELLED, Pair
from dance_plugins.corpora.pair_files import read_pair_file
from dance_plugins.corpora.pair_layout import PairLayout
from dance_plugins.errors import DanceError, Place
from dance_plugins.mining.named import EXTENDED, MINED, read_extended, read_mined, read_unlabelled
from dance_plugins.storage.bundled import bundled_folder
from dance_plugins.storage.validation import validate

SPLITS = ("train", "validation", "test")
DATASETS: dict[str, Callable[[str], list[Pair]]] = {
    "sample": lambda split: read_pair_file(bundled_folder("fixtures") / "sample" / split),
    "desse5": partial(read_desse, 5),
    "desse8": partial(read_desse, 8),
    **{name: partial(read_mined, name) for name in MINED},
    **{name: partial(read_extended, name) for name in EXTENDED},
}
_UNLABELLED_WIKIPEDIA = "wikipedia20/unlabelled"


class _Part(BaseModel, extra="forbid", strict=True):
    path: str | dict[str, Any]
    unlabelled: str | dict[str, Any] | None = None
    recombined: PositiveInt | None = None
    ids_file: str | None = None
    sample: PositiveInt | None = None
    per_label: PositiveInt | None = None


def is_named(data_path: str) -> bool:
    name, _, split = data_path.partition("/")
    return (name in DATASETS and split in SPLITS) or data_path == _UNLABELLED_WIKIPEDIA


def read_pairs(data_path: str | dict[str, Any], layout: PairLayout | None = None) -> list[Pair]:
    """Read pairs from a named dataset split, a pair file, or a dictionary that selects a subset.

    The dictionary has a `path` and an optional `ids_file`. Its optional keys `sample` and
    `per_label` select a random subset, and limit the number of pairs in total and per label.
    The pairs of its key `unlabelled` are added afterwards, with the label `UNLABELLED`, and so are
    as many new pairs as its key `recombined` asks for. `layout` applies only to files.
    """
    if isinstance(data_path, dict):
        return _read_part(data_path, layout)
    if not is_named(data_path):
        return read_pair_file(data_path, layout)
    name, _, split = data_path.partition("/")
    if any(Path(name).glob(f"{split}.*")):
        advice = f"write ./{name} for the folder, or rename the folder to use the dataset"
        raise DanceError(f"{name} is both a built-in dataset and a folder here; {advice}")
    return DATASETS[name](split) if split in SPLITS else read_unlabelled()


def _read_part(data_path: dict[str, Any], layout: PairLayout | None) -> list[Pair]:
    part = validate(_Part, data_path, "a data path")
    if part.ids_file is None:
        pairs = read_pairs(part.path, layout)
    else:
        pairs = read_pair_file(str(part.path), layout, part.ids_file)
    if part.sample or part.per_label:
        pairs = _subset(pairs, part)
    more = [] if part.unlabelled is None else read_pairs(part.unlabelled, layout)
    more += _recombined(pairs, part.recombined or 0)
    return pairs + [replace(pair, label=UNLABELLED) for pair in more]


def _recombined(pairs: list[Pair], size: int) -> Iterator[Pair]:
    """Yield new pairs, each with the sides of two random pairs that have the same label."""
    generator, by_label = Random(0), map_reduce(pairs, lambda pair: pair.label)
    for number, pair in enumerate(generator.choices(pairs, k=size) if pairs else (), 1):
        second = generator.choice(by_label[pair.label]).second
        yield Pair(pair.first, second, place=Place("the recombined pairs", number))


def _subset(pairs: list[Pair], part: _Part) -> list[Pair]:
    # Ranking by a hash of the text makes the sample independent of the seed, and makes a smaller
    # sample a subset of a larger one.
    ranks = [zlib.crc32(f"{pair.first}\n{pair.second}".encode()) for pair in pairs]
    taken: Counter[str | None] = Counter()
    chosen = []
    for index in sorted(range(len(pairs)), key=ranks.__getitem__):
        taken[pairs[index].label] += 1
        if taken[pairs[index].label] <= (part.per_label or len(pairs)):
            chosen.append(index)
    return [pairs[index] for index in sorted(chosen[: part.sample])]
