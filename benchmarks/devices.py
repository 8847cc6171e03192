"""Train, evaluate and predict with every config on one device, and compare with the CPU."""

import argparse
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stderr
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import DataLoader
from allennlp.models.archival import archive_model, load_archive
from allennlp.training.util import evaluate

from benchmarks.runs import build_run, config_path
from benchmarks.timing import seconds
from dance_plugins import load_advisor, load_annotator, load_predictor
from dance_plugins.cli.tables import print_table
from dance_plugins.data.datasets import read_pairs
from dance_plugins.devices import CPU, choose_device, parse_device, torch_name
from dance_plugins.errors import DanceError
from dance_plugins.storage.bundled import bundled_folder
from dance_plugins.syntax.benepar_training import train_parser
from dance_plugins.syntax.treebank import read_trees

_TREES = Path(__file__).parents[1] / "tests/syntax/trees.ptb"
_PAIRS_ON_A_CPU = 64
_COMPARED_PAIRS = 16
_TOLERANCE = 0.01


def check_config(name: str, device: int, mixed: bool, folder: Path) -> tuple[float, float]:
    """Return the pairs per second, and the largest difference from the CPU's probabilities."""
    size = _PAIRS_ON_A_CPU if device == CPU else len(read_pairs("sample/train"))
    overrides = {
        "train_data_path": {"path": "sample/train", "sample": size},
        "validation_data_path": {"path": "sample/validation", "sample": _COMPARED_PAIRS},
        "trainer.num_epochs": 1,
        "trainer.cuda_device": device,
        "trainer.use_amp": mixed and device != CPU,
    }
    config = Params.from_file(config_path(name), overrides, {"DANCE_PRESET": "default"})
    folder.mkdir()
    config.to_file(str(folder / "config.json"))
    trainer: Any = build_run(config, str(folder)).trainer
    # AllenNLP's mixed precision is for CUDA alone.
    on_cpu = (
        torch.autocast("cpu", cache_enabled=False) if mixed and device == CPU else nullcontext()
    )
    with on_cpu:
        rate = size / seconds(trainer.train)
    archive = archive_model(folder)
    loaded = load_archive(archive, device)
    settings = Params({"type": "pairs", "batch_size": 8})
    test = {"path": "sample/test", "sample": _COMPARED_PAIRS}
    loader = DataLoader.from_params(settings, reader=loaded.dataset_reader, data_path=test)
    loader.index_with(loaded.model.vocab)
    if not evaluate(loaded.model, loader, device)["loss"] < float("inf"):
        raise DanceError("the loss is not finite")
    rows = [{"first": pair.first, "second": pair.second} for pair in read_pairs(test)]
    here, there = (
        load_predictor(archive, cuda_device=d).predict_batch_json(rows) for d in (device, CPU)
    )
    gap = max(
        abs(one["probabilities"][label] - probability)
        for one, other in zip(here, there, strict=True)
        for label, probability in other["probabilities"].items()
    )
    if not gap <= _TOLERANCE:
        raise DanceError(f"a probability differs from the CPU's by {gap:.3f}")
    return rate, gap


def check_commands(device: int, folder: Path) -> None:
    """Run the real commands and a grid of two jobs. Distributed training needs two devices."""
    (folder / ".allennlp_plugins").write_text("dance_plugins.plugin\n", encoding="utf-8")
    short = f"(import {json.dumps(config_path('dance_ga'))}) {{ trainer+: {{ num_epochs: 1 }} }}"
    (folder / "short.jsonnet").write_text(short, encoding="utf-8")
    grid = "{ datasets: { sample: 'sample' }, models: { dance_ga: import 'short.jsonnet' } }"
    (folder / "grid.jsonnet").write_text(grid, encoding="utf-8")
    gpus = list(range(torch.cuda.device_count()))[:2] if device != CPU else []
    shared = {"cuda_devices": gpus if len(gpus) == 2 else [CPU, CPU]}
    distributed = f"(import 'short.jsonnet') {{ distributed: {json.dumps(shared)} }}"
    (folder / "shared.jsonnet").write_text(distributed, encoding="utf-8")
    (folder / "a").write_text("text\nIt was raining.\n", encoding="utf-8")
    hidden = {"CUDA_VISIBLE_DEVICES": ""} if device == CPU else {}
    for command in (
        "allennlp train short.jsonnet -s run",
        f"allennlp evaluate run/model.tar.gz sample/test --cuda-device {device}",
        f"allennlp predict run/model.tar.gz sample/test --batch-size 64 --cuda-device {device}",
        f"dance_plugins.cli encode run/model.tar.gz a --out a.npy --device {torch_name(device)}",
        "allennlp train shared.jsonnet -s shared",
        "dance_plugins.cli experiment grid.jsonnet --jobs 2",
    ):
        environment = os.environ | hidden | {"DANCE_DATASET": "sample"}
        arguments = [sys.executable, "-m", *command.split()]
        result = subprocess.run(
            arguments, cwd=folder, env=environment, capture_output=True, text=True
        )
        if result.returncode:
            raise DanceError(f"{command} failed:\n{(result.stdout + result.stderr)[-2000:]}")
    record = json.loads((folder / "runs/grid/sample/dance_ga/seed-13/run.json").read_bytes())
    if (record["machine"]["gpu"] is None) != (device == CPU):
        raise DanceError("the grid ran on another device")


def check_shipped_models(device: int) -> None:
    """Compare the shipped archives on `device` with their exports on the CPU."""
    text = "I like summer it is warm. We stayed in because it was raining."
    answers = [
        (
            [piece.rule for piece in load_advisor(cuda_device=each).suggest(text)],
            [found.sense for found in load_annotator(cuda_device=each).annotate(text, True)],
        )
        for each in (device, CPU)
    ]
    if answers[0] != answers[1] or not all(answers[0]):
        raise DanceError(f"the shipped models answer {answers[0]} here, and {answers[1]} on a CPU")


def main(argv: Sequence[str] | None = None) -> int:
    configs = sorted(path.stem for path in bundled_folder("training_configs").glob("*.jsonnet"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks.devices", description=__doc__)
    parser.add_argument("--device", type=parse_device, default="cuda")
    parser.add_argument("--only", nargs="+", choices=configs, default=configs)
    arguments = parser.parse_args(argv)
    device, faults = choose_device(arguments.device), []
    logging.getLogger("allennlp").setLevel(logging.ERROR)
    rows = [["config", "pairs a second", "in mixed precision", "largest gap to the CPU"]]
    with tempfile.TemporaryDirectory() as scratch, Path(os.devnull).open("w") as nowhere:
        folder = Path(scratch)
        os.environ["DANCE_BENEPAR_MODEL"] = str(folder / "parser.pt")
        with redirect_stderr(nowhere):
            train_parser(list(read_trees([_TREES])), folder / "parser.pt", epochs=20, width=64)
            for name in arguments.only:
                try:
                    results = [
                        check_config(name, device, m, folder / f"{name}-{m}") for m in (False, True)
                    ]
                    rates, gaps = zip(*results, strict=True)
                    rows.append([name, *(f"{rate:,.0f}" for rate in rates), f"{max(gaps):.5f}"])
                except Exception as error:
                    faults.append(f"{name}: {type(error).__name__}: {error}")
                    rows.append([name, "failed", "", ""])
        print(f"PyTorch {torch.__version__} on {torch_name(device)}")
        print_table(rows)
        check_commands(device, folder)
        check_shipped_models(device)
        for other in range(torch.cuda.device_count() if device != CPU else 0):
            check_config("dance_ga", other, False, folder / f"gpu-{other}")
    print("\n".join(faults) or "All passed, and so did the commands and the shipped models.")
    return bool(faults)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DanceError as error:
        sys.exit(f"error: {error}")
