"""Write what `exported` loads: python -m dance_plugins.inference.export FOLDER NAME=ARCHIVE..."""

import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from dance_plugins.devices import CPU
from dance_plugins.errors import DanceError, describe_os_error
from dance_plugins.inference.exported import GRAPH, HEADS, TOKENIZER
from dance_plugins.inference.loading import load_predictor
from dance_plugins.nn.int8_linear import KEPT_IN_FLOATS, Int8Linear


class _Heads(nn.Module):
    def __init__(self, models: list[Any]) -> None:
        super().__init__()
        self.encoder = models[0].encoder
        for model in models:
            if not model.encoder.frozen or model.cache.name != models[0].cache.name:
                raise DanceError("the heads must be on the same frozen transformer")
            model.encoder = self.encoder
        self.models = nn.ModuleList(models)

    def forward(self, ids: Tensor, blank: Tensor) -> tuple[Tensor, ...]:
        """`ids` is one text, and `blank` the place of its blank."""
        vectors = self.encoder.vectors_at(
            ids, torch.ones_like(ids), (torch.zeros_like(blank), blank)
        )
        return tuple(model.score(vectors) for model in self.models)  # type: ignore[operator]


def export(archives: Mapping[str, str], folder: Path) -> None:
    predictors = {name: load_predictor(path, cuda_device=CPU) for name, path in archives.items()}
    scratch = folder.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    heads = {
        name: {"labels": predictor.labels, **predictor.reader.writer.settings}
        for name, predictor in predictors.items()
    }
    (scratch / HEADS).write_text(json.dumps(heads), encoding="utf-8")
    next(iter(predictors.values())).reader.tokenizer.save(str(scratch / TOKENIZER))
    floats = scratch / "floats.onnx"
    _trace(_Heads([p.model for p in predictors.values()]).eval(), list(archives), floats)
    predictors.clear()
    products = [node.name for node in onnx.load(floats).graph.node if node.op_type == "MatMul"]
    kept = KEPT_IN_FLOATS.replace(".", "/")
    quantize_dynamic(
        floats,
        scratch / GRAPH,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=[name for name in products if kept in name or "layers." not in name],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    floats.unlink()
    scratch.rename(folder)


def _trace(heads: _Heads, names: list[str], path: Path) -> None:
    for module in heads.modules():
        if isinstance(module, Int8Linear):
            module.in_floats = True
    with torch.no_grad():
        torch.onnx.export(
            heads,
            (torch.arange(200).unsqueeze(0), torch.tensor([5])),
            path,
            input_names=["ids", "blank"],
            output_names=names,
            dynamic_axes={"ids": {1: "pieces"}},
            dynamo=False,
        )


if __name__ == "__main__":
    try:
        export(dict(each.split("=", 1) for each in sys.argv[2:]), Path(sys.argv[1]))
    except (DanceError, OSError) as error:
        sys.exit(f"error: {describe_os_error(error) if isinstance(error, OSError) else error}")
