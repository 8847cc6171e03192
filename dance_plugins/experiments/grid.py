"""An experiment's Jsonnet file, and the runs that it asks for."""

import json
import os
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import _jsonnet

from dance_plugins.errors import DanceError, input_error
from dance_plugins.settings import config_variables
from dance_plugins.storage.bundled import bundled_folder
from dance_plugins.storage.reading import open_text
from dance_plugins.text.normal_form import SURROGATE

BASELINE = "ngrams"
MAJORITY = "majority"
_DEFAULT_SEED = 13
_NAME = re.compile(r"\w[\w.+-]*")
_GRIDS = "(local file = import %s; if std.isArray(file) then file else [file])"
# Jsonnet is lazy, so this touches no config, and a broken one fails its own runs only.
_OUTLINE = """[
  if std.isObject(grid) && std.isObject(std.get(grid, 'models'))
  then grid { models: std.objectFields(grid.models) } else null
  for grid in %s
]"""


@dataclass(frozen=True)
class Dataset:
    name: str
    path: str
    equal_labels: bool = False


@dataclass(frozen=True)
class PlannedRun:
    dataset: Dataset
    model: str
    seed: int
    source: str
    """Jsonnet that gives the model's config."""

    @property
    def name(self) -> str:
        return f"{self.dataset.name}/{self.model}/seed-{self.seed}"

    def config(self) -> dict[str, Any]:
        seeds = json.dumps(dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), self.seed))
        return _evaluate(f"{self.source} + {seeds}", DANCE_DATASET=self.dataset.path)


def read_grid(path: Path) -> list[PlannedRun]:
    """List the runs, each dataset's baseline first. A dataset that has none is given one."""
    with open_text(path):
        grids = _GRIDS % json.dumps(str(path.resolve()))
    runs: dict[str, PlannedRun] = {}
    datasets: dict[str, Dataset] = {}
    for index, grid in enumerate(_evaluate(_OUTLINE % grids)):
        try:
            for dataset, model, seed in product(*_axes(grid)):
                source = f"{grids}[{index}].models[{json.dumps(model)}]"
                run = PlannedRun(dataset, model, seed, source)
                if datasets.setdefault(dataset.name, dataset) != dataset:
                    raise DanceError(f"the dataset {dataset.name} differs from an earlier one")
                if runs.setdefault(run.name, run) is not run:
                    raise DanceError(f"the run {run.name} is listed twice")
        except DanceError as error:
            raise input_error(path, None, f"grid {index + 1}: {error}") from None
    if not runs:
        raise input_error(path, None, "there are no runs in it")
    config = json.dumps(str(bundled_folder("training_configs") / f"{BASELINE}.jsonnet"))
    covered = {run.dataset for run in runs.values() if run.model == BASELINE}
    added = [
        PlannedRun(dataset, BASELINE, _DEFAULT_SEED, f"(import {config})")
        for dataset in datasets.values()
        if dataset not in covered
    ]
    return sorted([*added, *runs.values()], key=lambda run: run.model != BASELINE)


def _axes(grid: dict[str, Any] | None) -> tuple[list[Dataset], list[str], list[int]]:
    if grid is None:
        raise DanceError("a grid is an object, whose `models` is an object of configs by name")
    if unknown := set(grid) - {"models", "datasets", "seeds"}:
        raise DanceError(f"a grid has models, datasets and seeds, not {', '.join(sorted(unknown))}")
    datasets, seeds = grid.get("datasets"), grid.get("seeds", [_DEFAULT_SEED])
    if not (isinstance(datasets, dict) and datasets and grid["models"]):
        raise DanceError("`datasets` and `models` are objects, with at least one entry each")
    if not (isinstance(seeds, list) and seeds and all(_is_seed(seed) for seed in seeds)):
        raise DanceError("`seeds` is a list of whole numbers from 0 to 4294967295")
    if MAJORITY in grid["models"]:
        raise DanceError(f"the name {MAJORITY} is kept for the report's own baseline")
    for name in (*datasets, *grid["models"]):
        if not _NAME.fullmatch(name):
            raise DanceError(f"{name!r} names a folder, so use letters, digits and _ . + - only")
    return [_dataset(*entry) for entry in datasets.items()], grid["models"], seeds


def _is_seed(seed: Any) -> bool:
    return type(seed) is int and 0 <= seed < 2**32


def _dataset(name: str, entry: Any) -> Dataset:
    fields = {"path": entry} if isinstance(entry, str) else entry
    kinds = {"path": str, "equal_labels": bool}
    sound = isinstance(fields, dict) and all(type(v) is kinds.get(k) for k, v in fields.items())
    if not (sound and fields.get("path")):
        raise DanceError(f"the dataset {name} is a path, or {{ path: ..., equal_labels: true }}")
    return Dataset(name, **fields)


def _import(folder: str, name: str) -> tuple[str, bytes]:
    """Jsonnet's own import stumbles over a byte order mark."""
    path = Path(folder, name)
    with open_text(path) as file:
        return os.path.normpath(path), file.read().encode()


def _evaluate(snippet: str, **variables: str) -> Any:
    environment = {k: v for k, v in os.environ.items() if not SURROGATE.search(k + v)}
    ext_vars = environment | config_variables() | variables
    try:
        options = {"ext_vars": ext_vars, "import_callback": _import}
        return json.loads(_jsonnet.evaluate_snippet("experiment", snippet, **options))
    except RuntimeError as error:
        lines = [line for line in str(error).strip().splitlines() if "\texperiment:" not in line]
        raise DanceError("\n".join(lines)) from None
