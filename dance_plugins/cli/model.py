"""`dance model`: print the path of a bundled model."""

import argparse
from typing import Any

from dance_plugins.storage.bundled import PRETRAINED_MODELS, pretrained_archive


def add_parser(subparsers: Any) -> None:
    about = "the path of a trained model that comes with DAnCE, for `allennlp predict`"
    parser = subparsers.add_parser("model", help=f"print {about}", description=f"Print {about}.")
    parser.set_defaults(run=run)
    parser.add_argument(
        "name",
        nargs="?",
        choices=PRETRAINED_MODELS,
        default="dance_ga",
        help="the name of the bundled model (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    print(pretrained_archive(arguments.name))
    return 0
