"""The peak memory of the real `allennlp train` on WordPairs, at the size of the paper's data."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.runs import config_path
from benchmarks.timing import report
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.data.datasets import SPLITS, read_pairs
from dance_plugins.storage.writing import atomic_write

_PAIRS = 400_000
_VALIDATION_PAIRS = 2_000


def word_pairs(corpus: Path) -> None:
    """Train for an epoch on all of a mined corpus's pairs with a connective, and `none` after."""
    with tempfile.TemporaryDirectory() as folder:
        count = _write_dataset(corpus, Path(folder))
        Path(folder, ".allennlp_plugins").write_text("dance_plugins.plugin\n")
        command = [sys.executable, "-m", "allennlp", "train", config_path("word_pairs"), "-s=run"]
        process = subprocess.Popen(
            [*command, "--overrides", '{"trainer.num_epochs": 1}'],
            cwd=folder,
            env={**os.environ, "DANCE_DATASET": folder, "ALLENNLP_LOG_LEVEL": "WARNING"},
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("training WordPairs failed")
        with Path(folder, "run/vocabulary/features.txt").open("rb") as file:
            features = sum(1 for _ in file)
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    measure = f"WordPairs on {count:,} pairs with {features:,} features, peak GB"
    report(measure, [gigabytes])


def _write_dataset(corpus: Path, folder: Path) -> int:
    label_of = {
        (pair.first, pair.second): pair.label
        for split in SPLITS
        for pair in read_pairs(str(corpus / split))
    }
    chosen = sorted(label_of, key=lambda sides: label_of[sides] == NO_CONNECTIVE)[:_PAIRS]
    # Only memory is measured, so validation may repeat training pairs.
    for split, pairs in {"train": chosen, "validation": chosen[:_VALIDATION_PAIRS]}.items():
        with atomic_write(folder / f"{split}.jsonl") as file:
            for first, second in pairs:
                row = {"first": first, "second": second, "label": label_of[first, second]}
                print(json.dumps(row), file=file)
    return len(chosen)
