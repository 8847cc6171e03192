"""Writing a report's files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dance_plugins.errors import input_error
from dance_plugins.experiments.report.blocks import Block, Heading, Picture, to_html, to_markdown
from dance_plugins.experiments.report.contents import describe_method
from dance_plugins.experiments.report.paper_tables import csv_rows, to_latex
from dance_plugins.experiments.report.summary import REPORT_FORMAT
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.versioned import read_json, write_stored
from dance_plugins.storage.writing import atomic_path, atomic_write, write_csv

_TITLE = "DAnCE report"
_MARKDOWN_MARKS = "<!-- dance report -->", "<!-- end of dance report -->"
_LATEX_MARKS = "% dance report", "% end of dance report"


def write_report(
    report: dict[str, Any], blocks: Sequence[Block], out: Path, mistakes: Sequence[Block] = ()
) -> None:
    blocks = [describe_method(report), *blocks] if report["datasets"] else blocks
    for name in report["datasets"]:
        _check_inside(out, f"tables/{name}.tex")
    pictures = [block for block in blocks if isinstance(block, Picture)]
    for picture in pictures:
        _check_inside(out, picture.path)
    write_stored(out / "report.json", *REPORT_FORMAT, report, indent=None)
    for picture in pictures:
        with atomic_path(out / picture.path) as scratch:
            scratch.write_bytes(picture.svg)
    for name, dataset in report["datasets"].items():
        write_csv(out / "tables" / f"{name}.csv", csv_rows(dataset))
        with atomic_write(out / "tables" / f"{name}.tex") as file:
            file.write(to_latex(name, report))
    with atomic_write(out / "report.md") as file:
        file.write(to_markdown([Heading(_TITLE, 1), *blocks]))
    with atomic_write(out / "report.html") as file:
        file.write(to_html(_TITLE, [*blocks, *mistakes]))


def _check_inside(out: Path, name: str) -> None:
    if ".." in Path(name).parts or "\0" in name:
        raise input_error(
            out, None, f"a dataset or a model has a name that no file can have: {name}"
        )


def insert_tables(report: dict[str, Any], blocks: Sequence[Block], path: Path) -> None:
    """Put the tables between the two marks in a Markdown or a LaTeX file."""
    with open_text(path) as file:
        text = file.read()
    if path.suffix.lower() == ".tex":
        start, end = _LATEX_MARKS
        tables = "\n".join(to_latex(name, report) for name in report["datasets"])
    else:
        start, end = _MARKDOWN_MARKS
        tables = to_markdown(block for block in blocks if not isinstance(block, Picture))
    region = re.compile(f"(?<={start}).*?(?={end})", re.DOTALL)
    text, found = region.subn(lambda _: f"\n\n{tables}\n", text)
    if not found:
        raise input_error(path, None, f"mark the tables' place with {start} and {end}")
    with atomic_write(path) as file:
        file.write(text)


def read_published(path: Path) -> dict[str, dict[str, float]]:
    figures = read_json(path)
    if not isinstance(figures, dict) or not all(
        isinstance(models, dict) and all(type(f1) in (int, float) for f1 in models.values())
        for models in figures.values()
    ):
        raise input_error(path, None, 'expected {"DATASET": {"MODEL": F1 in percent}}')
    return figures
