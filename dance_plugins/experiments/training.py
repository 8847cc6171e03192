"""Trains and evaluates one run with AllenNLP, skipping the steps that are already complete."""

import json
import os
import platform
import re
import time
from importlib import metadata
from typing import Any

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from more_itertools import chunked

import dance_plugins.plugin  # noqa: F401 (registers everything)
from dance_plugins.corpora.pair import Pair, as_known
from dance_plugins.devices import CPU, choose_device
from dance_plugins.errors import DanceError
from dance_plugins.experiments.records import Curves
from dance_plugins.experiments.runs import EXTERNAL_RUN, RunFolder
from dance_plugins.inference.loading import load_predictor
from dance_plugins.predictors.text_predictor import PREDICTION_FORMAT_VERSION
from dance_plugins.settings import VERSION

_PACKAGES = ("allennlp", "torch", "torch-geometric", "transformers", "spacy", "numpy")
_BATCH_SIZE = 64
# The report plots each model's explanations for these pairs, so its figures contain no text from
# the dataset.
EXAMPLES = (
    ("The old ferry did not sail that night.", "The wind had torn its ropes from the pier."),
    ("The council tried to close the library.", "The readers refused to leave it."),
)


def finish_run(folder: RunFolder, data_paths: dict[str, Any]) -> None:
    """Start or resume training, then write predictions for each split in `data_paths`."""
    if not folder.archive.exists():
        _train(folder)
    elif "seconds" not in folder.record():  # The model was trained by `allennlp train`.
        duration = json.loads((folder.training / "metrics.json").read_bytes())["training_duration"]
        folder.update(seconds=round(_seconds(duration), 1), **_environment())
    predictor = load_predictor(folder.archive)
    epochs = sorted(
        (json.loads(path.read_bytes()) for path in folder.training.glob("metrics_epoch_*.json")),
        key=lambda metrics: metrics["epoch"],
    )
    folder.update(
        curves={name: [m[name] for m in epochs if name in m] for name in Curves.model_fields},
        best_epoch=epochs[-1]["best_epoch"] + 1,
        examples=[predictor.predict(*pair) for pair in EXAMPLES],
    )
    for split, data_path in data_paths.items():
        if not folder.predictions(split).exists():
            folder.write_predictions(split, _predict(predictor, data_path))
    if folder.path.name != EXTERNAL_RUN:
        for checkpoint in folder.training.glob("*.th"):  # The archive has the best weights.
            checkpoint.unlink()


def _seconds(duration: str) -> float:
    """Convert a duration such as "2 days, 3:04:05.6" to seconds."""
    numbers = reversed(re.findall(r"[\d.]+", duration))
    return sum(float(n) * unit for n, unit in zip(numbers, (1, 60, 3600, 86400), strict=False))


def _train(folder: RunFolder) -> None:
    record = folder.record()
    for split in ("validation", "test"):  # Remove the predictions of a deleted archive.
        folder.predictions(split).unlink(missing_ok=True)
    saved = [path.stat().st_mtime for path in folder.training.glob("training_state_*.th")]
    # The training time includes an interrupted attempt up to its last checkpoint.
    seconds = record["seconds"] + max(0, max(saved) - record["started"]) if saved else 0
    started, resume = time.time(), bool(saved)
    folder.update(started=started, seconds=seconds, resumed=resume, **_environment())
    train_model(Params(record["config"]), folder.training, recover=resume, force=not resume)
    folder.update(seconds=round(seconds + time.time() - started, 1))


def _environment() -> dict[str, Any]:
    versions = {"dance": VERSION, "python": platform.python_version()}
    return {
        "versions": versions | {name: metadata.version(name) for name in _PACKAGES},
        "machine": {
            "system": f"{platform.system()} {platform.machine()}",
            "cores": os.cpu_count(),
            "threads": torch.get_num_threads(),
            "gpu": torch.cuda.get_device_name() if choose_device() != CPU else None,
        },
    }


def _predict(predictor: Any, data_path: Any) -> list[dict[str, Any]]:
    reader = predictor.reader
    reader.max_instances = None  # The limit applies only to the training data.
    pairs: list[Pair] = reader.read_pairs(data_path)
    instances = list(reader.read(data_path))
    model = predictor.model
    if not hasattr(model, "labels"):
        raise DanceError("an experiment needs a DAnCE model, which has a `labels` attribute")
    rows = {}
    # Sorting by length reduces the padding in each batch.
    order = sorted(range(len(pairs)), key=lambda i: len(pairs[i].first) + len(pairs[i].second))
    for batch in chunked(order, _BATCH_SIZE):
        outputs = model.forward_on_instances([instances[i] for i in batch])
        for i, output in zip(batch, outputs, strict=True):
            rows[i] = {
                "source": pairs[i].source or f"pair {i + 1}",
                **({"id": pairs[i].id} if pairs[i].id else {}),
                "first": pairs[i].first,
                "second": pairs[i].second,
                "gold": as_known(str(pairs[i].label), model.labels),
                "label": output["predicted_label"],
                "probabilities": dict(
                    zip(model.labels, output["probabilities"].tolist(), strict=True)
                ),
                "format_version": PREDICTION_FORMAT_VERSION,
            }
    return [rows[i] for i in range(len(pairs))]
