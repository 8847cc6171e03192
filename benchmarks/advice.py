"""Measure the advisor. `quality` and `int8` need the corpora of `make models`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from benchmarks import advice_speed
from benchmarks.advice_quality import print_quality
from dance_plugins import load_advisor
from dance_plugins.advice.decisions import EAGERNESS
from dance_plugins.cli.arguments import add_model_option
from dance_plugins.errors import DanceError


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.advice", description=__doc__)
    parser.add_argument("measures", nargs="+", choices=("quality", "speed", "int8", "growth"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--eagerness", nargs="+", choices=EAGERNESS, default=["normal"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=200, help="for int8, of each model")
    parser.add_argument("--novel", type=Path, help="the text for growth")
    add_model_option(parser)
    arguments = parser.parse_args(argv)
    if "growth" in arguments.measures and not arguments.novel:
        parser.error("growth needs --novel")
    advisor = load_advisor(*arguments.model, cuda_device=-1)
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    if "quality" in arguments.measures:
        for eagerness in arguments.eagerness:
            print(f"{eagerness}, on {arguments.split} documents")
            print_quality(advisor, arguments.split, eagerness)
    if "speed" in arguments.measures:
        advice_speed.essay_speed(advisor, arguments.rounds)
    if "int8" in arguments.measures:
        advice_speed.int8_cost(advisor, arguments.pairs)
    if "growth" in arguments.measures:
        advice_speed.growth(advisor, arguments.novel)


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
