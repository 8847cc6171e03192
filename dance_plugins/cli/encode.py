"""`dance encode`: clause vectors as a NumPy file."""

import argparse
from pathlib import Path
from typing import Any

from dance_plugins.cli.arguments import add_device_option, add_package_option
from dance_plugins.errors import input_error, printable


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "encode",
        help="write clause vectors to a .npy file",
        description="Write an array with a row for each text, from a model's clause encoder.",
    )
    parser.set_defaults(run=run)
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a .txt file with a text a line, or JSON Lines, CSV or TSV with the field `text`",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.npy")
    add_device_option(parser)
    add_package_option(parser)


def run(arguments: argparse.Namespace) -> int:
    import numpy as np

    from dance_plugins.experiments.workers import import_packages
    from dance_plugins.inference.loading import load_predictor
    from dance_plugins.storage.writing import atomic_path

    if arguments.out.suffix != ".npy":
        raise input_error(arguments.out, None, "the array's file ends in .npy")
    texts = _read_texts(arguments.file)
    import_packages(arguments.packages)
    vectors = load_predictor(arguments.archive, "clause_vector", arguments.device).encode(texts)
    with atomic_path(arguments.out) as scratch, scratch.open("wb") as file:
        np.save(file, vectors)
    print(
        printable(f"Wrote {len(vectors):,} vectors of size {vectors.shape[1]} to {arguments.out}")
    )
    return 0


def _read_texts(path: Path) -> list[str]:
    """A blank line among the texts is an error, since each row of the array must match a line."""
    from dance_plugins.corpora.pair import Place, get_clause
    from dance_plugins.corpora.rows import Layout, read_rows
    from dance_plugins.storage.reading import open_text

    if ".txt" in map(str.lower, path.suffixes):
        with open_text(path) as file:
            lines = file.read().rstrip().split("\n")
        rows = [({"text": line}, Place(str(path), n)) for n, line in enumerate(lines, 1)]
    else:
        rows = list(read_rows(path, Layout(required=("text",))))
    if not rows:
        raise input_error(path, None, "there are no texts in it")
    return [get_clause(row, "text", place) for row, place in rows]
