"""Kinds of argument that several subcommands take."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from dance_plugins.devices import CPU, parse_device

if TYPE_CHECKING:
    from dance_plugins.advice.advisor import Advisor
    from dance_plugins.annotation.batches import AnnotatorSettings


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


def add_share_options(parser: argparse.ArgumentParser, default: float) -> None:
    for split in ("validation", "test"):
        parser.add_argument(
            f"--{split}-share",
            type=float,
            default=default,
            metavar="SHARE",
            help=f"the share of the pairs for {split}.jsonl (default: %(default)s)",
        )


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace output files even if DAnCE did not write them or they have been changed",
    )


def add_columns_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        type=_columns,
        default={},
        metavar="FIELD=COLUMN,...",
        help="the header or JSON key of each field, or its position from 0 in a table without a "
        "header, such as first=Arg1,second=Arg2",
    )


def _columns(text: str) -> dict[str, str | int]:
    from dance_plugins.corpora.rows import FIELDS

    columns: dict[str, str | int] = {}
    for entry in text.split(","):
        name, _, column = (part.strip() for part in entry.partition("="))
        if name not in FIELDS or not column:
            cause = f"{entry!r} is not FIELD=COLUMN with a field among {', '.join(FIELDS)}"
            raise argparse.ArgumentTypeError(cause)
        columns[name] = int(column) if column.isdecimal() else column
    return columns


def add_device_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", type=_device, default="auto", help="auto (the default), cpu, cuda or cuda:N"
    )


def _device(text: str) -> int | None:
    try:
        return parse_device(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_package_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        dest="packages",
        action="append",
        default=[],
        metavar="NAME",
        help="import this package of yours, as the `allennlp` command does; can be repeated",
    )


def default_threads(jobs: int = 1) -> int:
    from dance_plugins.jobs.workers import available_cores

    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return max(1, int(asked) if asked.isdecimal() else available_cores() // jobs)


def add_annotator_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--model", metavar="ARCHIVE", help="a trained annotator to use in place of the default one"
    )
    choice.add_argument(
        "--fast",
        action="store_true",
        help="use the model without a transformer, which is much faster and less accurate",
    )
    add_device_option(parser)


def annotator_settings(
    arguments: argparse.Namespace, explicit_only: bool = False
) -> "AnnotatorSettings":
    """The annotator that `--model`, `--fast` and `--device` ask for."""
    _import_spacy(arguments)
    from dance_plugins.annotation.batches import AnnotatorSettings

    return AnnotatorSettings(arguments.model, arguments.fast, arguments.device, explicit_only)


def start_advisor(arguments: argparse.Namespace) -> "Advisor":
    """The advisor that `--model` and `--device` ask for."""
    _import_spacy(arguments)
    from dance_plugins.advice.loading import load_advisor

    return load_advisor(*arguments.model, cuda_device=arguments.device)


def _import_spacy(arguments: argparse.Namespace) -> None:
    """spaCy imports PyTorch if it can, which doubles the time to start. ONNX models need none."""
    if not arguments.model and arguments.device in (None, CPU) and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]
