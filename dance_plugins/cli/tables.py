"""Tables for the terminal."""

from collections.abc import Mapping, Sequence
from typing import TextIO

from tabulate import tabulate

from dance_plugins.errors import printable


def print_table(
    rows: Sequence[Sequence[str]], text_columns: int = 1, file: TextIO | None = None
) -> None:
    """Print a table whose first row is the header.

    The first `text_columns` columns are left-aligned. The others hold numbers and are
    right-aligned.
    """
    header, *body = ([printable(cell) for cell in row] for row in rows)
    alignment = ["left"] * text_columns + ["right"] * (len(header) - text_columns)
    print(
        tabulate(
            body, header, "plain", disable_numparse=True, colalign=alignment if body else None
        ),
        file=file,
    )


def count_table(counts: Mapping[str, Mapping[str, int]]) -> list[list[str]]:
    """Return a table of the number of pairs by label and split, with a row of totals."""
    labels = dict.fromkeys(label for by_label in counts.values() for label in by_label)
    rows = [[label, *(f"{c.get(label, 0):,}" for c in counts.values())] for label in labels]
    return [
        ["label", *counts],
        *rows,
        ["total", *(f"{sum(c.values()):,}" for c in counts.values())],
    ]
