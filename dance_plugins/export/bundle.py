"""The form in which graphs ship: a ZIP archive without the weights of the base model.

The graphs read those weights from the files `NAME.weights`, and share the ones that are equal. The
bundle has a recipe for each, which NumPy applies to the base model's safetensors file.
"""

import json
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load

from dance_plugins.storage.bundled import PRETRAINED
from dance_plugins.storage.hub import model_folder

ENCODER, TOKENIZER = "encoder", "tokenizer.json"
CONTENTS, OWN_WEIGHTS, BASE_WEIGHTS = "contents.json", "adapters.safetensors", "model.safetensors"
# The shipped models that have graphs, by bundle. Those of one bundle share a base model.
BUNDLES = {
    "advisor": ("clauses", "sentences", "tagger"),
    "annotator": ("annotator",),
    "annotator_fast": ("annotator_fast",),
}


def bundle_path(name: str) -> Path:
    return PRETRAINED / f"{name}.graphs.zip"


class Recipe(NamedTuple):
    """How a graph's tensor is made from a tensor of the base model."""

    source: str
    adapter: str | None = None
    """The name, before `.up` and `.down`, of the low-rank matrices whose product is added."""
    input_scale: str | None = None
    limit: int | None = None
    """If it is given, each row is scaled and rounded to 8-bit integers of at most this size."""
    transposed: bool = False

    def apply(self, tensor: np.ndarray, own: Mapping[str, np.ndarray]) -> np.ndarray:
        if self.adapter:  # In double precision, the order of the sum does not show in the result.
            up, down = (own[f"{self.adapter}.{end}"].astype(np.float64) for end in ("up", "down"))
            tensor = tensor + (up @ down).astype(np.float32)
        if self.input_scale:
            tensor = tensor * own[self.input_scale]
        if self.limit:
            largest = np.maximum(tensor.max(axis=1), -tensor.min(axis=1))[:, None]
            scaled = tensor / (np.maximum(largest, 1e-12) / self.limit)
            tensor = np.rint(scaled, out=scaled).astype(np.int8)
        return tensor.T if self.transposed else tensor


def unpack(bundle: Path, folder: Path) -> dict[str, Any]:
    """Write a bundle's graphs and their weights to `folder`, and return the models' settings."""
    with zipfile.ZipFile(bundle) as archive:
        contents, own = json.loads(archive.read(CONTENTS)), load(archive.read(OWN_WEIGHTS))
        archive.extractall(folder, [name for name in archive.namelist() if name.endswith(".onnx")])
    if contents["base"]:
        base = model_folder(*contents["base"])
        shutil.copyfile(base / TOKENIZER, folder / TOKENIZER)
        for name, recipes in contents["recipes"].items():
            with (folder / f"{name}.weights").open("wb") as file:
                for offset, *fields in recipes:
                    file.seek(offset)
                    file.write(_made(Recipe(*fields), base, own).tobytes())
    return contents["settings"]


def _made(recipe: Recipe, base: Path, own: Mapping[str, np.ndarray]) -> np.ndarray:
    # The file is mapped anew for each tensor, so that its pages do not add up in memory.
    with safe_open(base / BASE_WEIGHTS, "numpy") as weights:
        return recipe.apply(weights.get_tensor(recipe.source), own)
