"""The model-written training text in research/paragraphs."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parents[1] / "paragraphs"


class Mistake(NamedTuple):
    text: str
    """A text with `_` in place of a connective."""
    wrong: str
    right: str


def written_paragraphs(pattern: str = "*") -> Iterator[str]:
    for path in sorted(_FOLDER.glob(f"{pattern}.txt")):
        yield from path.read_text(encoding="utf-8").splitlines()


def mistakes() -> tuple[list[Mistake], list[Mistake]]:
    """Return the rows that the tagger learns from, and those that the decision is fitted on."""
    with (_FOLDER / "mistakes.tsv").open(encoding="utf-8", newline="") as file:
        rows = [Mistake(**row) for row in csv.DictReader(file, dialect="excel-tab")]
    return [row for n, row in enumerate(rows) if n % 3], rows[::3]
