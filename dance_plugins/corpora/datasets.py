"""Data paths: a file, or a name such as `desse5/test`."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dance_plugins.corpora.desse import read_desse
from dance_plugins.corpora.pair import Pair
from dance_plugins.corpora.pair_files import read_pair_file
from dance_plugins.corpora.rows import Layout
from dance_plugins.errors import DanceError
from dance_plugins.storage.bundled import bundled_folder

logger = logging.getLogger(__name__)

SPLITS = ("train", "validation", "test")
_DATASETS: dict[str, Callable[[str], list[Pair]]] = {
    "sample": lambda split: read_pair_file(bundled_folder("fixtures") / "sample" / split),
    "desse5": partial(read_desse, 5),
    "desse8": partial(read_desse, 8),
}


def is_named(data_path: str) -> bool:
    name, _, split = data_path.partition("/")
    return name in _DATASETS and split in SPLITS


def read_pairs(data_path: str | dict[str, str], layout: Layout | None = None) -> list[Pair]:
    """Read a named split, a pair file, or `{"path", "ids_file"}`. `layout` describes files only."""
    if isinstance(data_path, dict):
        if set(data_path) != {"path", "ids_file"}:
            raise DanceError('a data path is a string or has "path" and "ids_file"')
        return read_pair_file(data_path["path"], layout, data_path["ids_file"])
    if not is_named(data_path):
        return read_pair_file(data_path, layout)
    name, _, split = data_path.partition("/")
    if Path(name).is_dir():
        logger.warning("reading the dataset %s; for the folder, write ./%s", name, name)
    return _DATASETS[name](split)
