"""Kinds of argument that several subcommands take."""

import argparse
import sys


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= sys.maxsize:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="ARCHIVE",
        help="a trained model in place of the default; give it twice for clauses and sentences",
    )
