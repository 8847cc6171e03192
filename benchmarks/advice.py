"""Measure the adviser: against a teacher, on edited prose, and as a server that is shared."""

import argparse
import sys
from collections.abc import Sequence

from benchmarks.advice_quality import print_quality
from benchmarks.learners import print_agreement
from benchmarks.server import print_sharing
from dance_plugins import load_advisor
from dance_plugins.advice.rules import LEVELS
from dance_plugins.cli.arguments import add_model_option
from dance_plugins.errors import DanceError
from dance_plugins.settings import data_dir

_TEACHER = "learners/conll2013/official.sgml"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.advice", description=__doc__)
    parser.add_argument("measures", nargs="+", choices=("teacher", "prose", "server"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--eagerness", nargs="+", choices=LEVELS, default=LEVELS)
    add_model_option(parser)
    arguments = parser.parse_args(argv)
    advisor = load_advisor(*arguments.model)
    for eagerness in arguments.eagerness if "teacher" in arguments.measures else ():
        if (folder := data_dir()) is None:
            raise DanceError(f"set DANCE_DATA_DIR to a folder with {_TEACHER}")
        print(f"{eagerness}, on the {arguments.split} essays")
        print_agreement(advisor, folder / _TEACHER, arguments.split, eagerness)
    for eagerness in arguments.eagerness if "prose" in arguments.measures else ():
        print(f"{eagerness}, on {arguments.split} documents")
        print_quality(advisor, arguments.split, eagerness)
    if "server" in arguments.measures:
        print_sharing(advisor)


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
