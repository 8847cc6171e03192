"""Bundles the graphs of the shipped models: python -m dance_plugins.export.release"""

import json
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from safetensors.numpy import load_file, save

from dance_plugins.devices import CPU
from dance_plugins.errors import DanceError
from dance_plugins.export import bundle
from dance_plugins.export.bundle import Recipe
from dance_plugins.export.graphs import Exporter
from dance_plugins.export.int8_layers import MAX_EMBEDDING
from dance_plugins.export.running import open_archive
from dance_plugins.nn.transformer.int8_linear import MAX_WEIGHT
from dance_plugins.nn.transformer.low_rank import LowRankLinear
from dance_plugins.settings import MODERN_BERT, PINNED_REVISIONS
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.storage.hub import model_folder
from dance_plugins.storage.reading import checksum
from dance_plugins.storage.writing import atomic_path

_BASE = MODERN_BERT, PINNED_REVISIONS[MODERN_BERT]
_SMALLEST_SHARED = 512  # A smaller tensor stays in its graph.
_PAGE_BYTES = 1 << 16  # ONNX Runtime maps a tensor that starts at a multiple of this.
_MAX_OWN_BYTES = 8_000_000

Arrays = dict[str, np.ndarray]
Places = dict[Recipe, tuple[str, int]]
"""The file and the offset of each tensor that has been placed."""


def make_bundle(name: str, path: Path) -> None:
    archives = {model: pretrained_archive(model) for model in bundle.BUNDLES[name]}
    own, places = Arrays(), Places()
    settings, recipes, files = {}, {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        exporter = Exporter(folder := Path(scratch))
        for model, archive in archives.items():
            predictor = open_archive(archive, cuda_device=CPU)
            own |= _adapters(predictor.model)
            settings[model] = exporter.add(model, predictor)
        if has_base := (folder / bundle.TOKENIZER).exists():
            _check_tokenizer(folder / bundle.TOKENIZER)
        base = load_file(model_folder(*_BASE) / bundle.BASE_WEIGHTS) if has_base else {}
        for file in sorted(folder.glob("*.onnx")):
            graph = onnx.load(file)
            if found := list(_leave_out_base(graph.graph, file.stem, base, own, places)):
                recipes[file.stem] = found
            if graph.ByteSize() > _MAX_OWN_BYTES:
                raise DanceError(f"{file.stem} has weights that cannot be made from {_BASE[0]}")
            files[file.name] = graph.SerializeToString()
    contents: dict[str, object] = {
        "base": _BASE if has_base else None,
        "settings": settings,
        "recipes": recipes,
    }
    contents["archives"] = {model: checksum(archive) for model, archive in archives.items()}
    files |= {bundle.CONTENTS: json.dumps(contents).encode(), bundle.OWN_WEIGHTS: save(own)}
    with atomic_path(path) as target, zipfile.ZipFile(target, "w") as out:
        for member, content in files.items():  # A `ZipInfo` has a fixed date.
            out.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_LZMA)


def _adapters(model: object) -> Arrays:
    """Return the low-rank matrices, under the names that their layers have in the base model."""
    found = {}
    for name, layer in model.named_modules():  # type: ignore[attr-defined]
        for end in ("up", "down") if isinstance(layer, LowRankLinear) else ():
            matrix = getattr(layer, end).weight.detach().numpy()
            is_half = (matrix.astype(np.float16) == matrix).all()
            key = f"model.{name.partition('transformer.')[2]}.weight.{end}"
            found[key] = matrix.astype(np.float16) if is_half else matrix
    return found


def _check_tokenizer(path: Path) -> None:
    from tokenizers import Tokenizer

    files = path, model_folder(*_BASE) / bundle.TOKENIZER
    if len({Tokenizer.from_file(str(file)).to_str() for file in files}) > 1:
        raise DanceError(f"the models must have the tokenizer of {_BASE[0]}")


def _leave_out_base(
    graph: onnx.GraphProto, name: str, base: Arrays, own: Arrays, places: Places
) -> Iterator[list]:
    """Point each tensor that a recipe gives exactly to a file.

    Yield the offset and the recipe of each tensor that no earlier graph has.
    """
    for node in [node for node in graph.node if node.op_type == "Constant"]:
        if np.prod((tensor := node.attribute[0].t).dims) >= _SMALLEST_SHARED:
            tensor.name = node.output[0]
            graph.initializer.append(tensor)
            graph.node.remove(node)
    tensors, offset = {tensor.name: tensor for tensor in graph.initializer}, 0
    for tensor in (each for each in tensors.values() if np.prod(each.dims) >= _SMALLEST_SHARED):
        value, scale = numpy_helper.to_array(tensor), None
        if (key := tensor.name.removesuffix("weights") + "input_scale") in tensors:
            own[scale := f"{name}.{key}"] = numpy_helper.to_array(tensors[key])
        if recipe := _recipe_for(value, scale, base, own):
            if recipe not in places:
                places[recipe] = f"{name}.weights", offset
                yield [offset, *recipe]
                offset += -(-value.nbytes // _PAGE_BYTES) * _PAGE_BYTES
            onnx.external_data_helper.set_external_data(tensor, *places[recipe], value.nbytes)
            tensor.ClearField("raw_data")


def _recipe_for(
    value: np.ndarray, scale: str | None, base: Arrays, own: Mapping[str, np.ndarray]
) -> Recipe | None:
    limits = (MAX_WEIGHT, MAX_EMBEDDING) if value.dtype == np.int8 else (None,)
    for source, limit, transposed in product(base, limits, (False, True)):
        if base[source].shape != (rows := value.T if transposed else value).shape:
            continue
        for adapter in (None, source) if f"{source}.up" in own else (None,):
            recipe = Recipe(source, adapter, scale, limit, transposed)
            # Nearly every wrong recipe fails on its first rows already.
            first = {**own, f"{source}.up": own[f"{source}.up"][:2]} if adapter else own
            start = recipe._replace(transposed=False).apply(base[source][:2], first)
            if (start == rows[:2]).all() and (recipe.apply(base[source], own) == value).all():
                return recipe
    return None


if __name__ == "__main__":
    for each in bundle.BUNDLES:
        make_bundle(each, bundle.bundle_path(each))
