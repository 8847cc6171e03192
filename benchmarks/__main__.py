"""Print each speed ratio, with both sides measured in turn in this run."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

import torch

from benchmarks import commands, encoders
from benchmarks.timing import Settings
from benchmarks.waits import waits
from benchmarks.word_pairs import word_pairs
from dance_plugins.devices import choose_device, parse_device, torch_name
from dance_plugins.errors import DanceError

_MEASURES = {
    "tree_lstm": encoders.tree_lstm,
    "anchor_gcn": encoders.anchor_gcn,
    "batching": commands.batching,
    "waits": waits,
    "training": commands.training,
    "prediction": commands.prediction,
    "cache": commands.cache,
}


def main(argv: Sequence[str] | None = None) -> None:
    names = [*_MEASURES, "word_pairs"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--dataset", default="desse5", help="as in DANCE_DATASET")
    parser.add_argument("--pairs", type=int, default=6400, help="the pairs of a timed epoch")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", type=parse_device, default="auto")
    parser.add_argument("--wikipedia", type=Path, help="a corpus from `dance mine sentences`")
    arguments = parser.parse_args(argv)
    device = torch.device(torch_name(choose_device(arguments.device)))
    settings = Settings(arguments.dataset, arguments.pairs, arguments.rounds, device)
    logging.getLogger("allennlp").setLevel(logging.ERROR)

    print(f"PyTorch {torch.__version__} on {device}, {torch.get_num_threads()} threads")
    for name in arguments.only:
        if name in _MEASURES:
            # Progress bars are hidden but still drawn, so their cost is included.
            with Path(os.devnull).open("w") as nowhere, redirect_stderr(nowhere):
                _MEASURES[name](settings)
        elif arguments.wikipedia:
            word_pairs(arguments.wikipedia.resolve())
        else:
            print("WordPairs' memory: not measured without --wikipedia")


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
