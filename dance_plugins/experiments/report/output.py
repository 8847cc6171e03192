"""Writes a report's files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dance_plugins.errors import input_error
from dance_plugins.experiments.report.blocks import Block, Heading, Picture, to_html, to_markdown
from dance_plugins.experiments.report.contents import describe_method
from dance_plugins.experiments.report.paper_tables import csv_rows, to_latex
from dance_plugins.experiments.report.summary import REPORT_FORMAT
from dance_plugins.storage.outputs import Content, Outputs
from dance_plugins.storage.reading import decode
from dance_plugins.storage.versioned import read_json, stored_text
from dance_plugins.storage.writing import csv_text

_TITLE = "DAnCE report"
_MARKDOWN_MARKS = "<!-- dance report -->", "<!-- end of dance report -->"
_LATEX_MARKS = "% dance report", "% end of dance report"


def write_report(
    report: dict[str, Any],
    blocks: Sequence[Block],
    out: Path,
    outputs: Outputs,
    mistakes: Sequence[Block] = (),
    with_json: bool = True,
) -> None:
    """Write all of a report's files, or none of them."""
    blocks = [describe_method(report), *blocks] if report["datasets"] else blocks
    files: dict[str, Content] = {b.path: b.svg for b in blocks if isinstance(b, Picture)}
    for name, dataset in report["datasets"].items():
        files[f"tables/{name}.csv"] = csv_text(csv_rows(dataset))
        files[f"tables/{name}.tex"] = to_latex(name, report)
    files["report.md"] = to_markdown([Heading(_TITLE, 1), *blocks])
    files["report.html"] = to_html(_TITLE, [*blocks, *mistakes])
    if with_json:
        files["report.json"] = stored_text(*REPORT_FORMAT, report, indent=None)
    for name in files:
        _check_inside(out, name)
    outputs.write({out / name: content for name, content in files.items()})


def _check_inside(out: Path, name: str) -> None:
    if ".." in Path(name).parts or "\0" in name:
        raise input_error(out, None, f"a dataset or model name is not a valid file name: {name}")


def insert_tables(report: dict[str, Any], blocks: Sequence[Block], path: Path) -> None:
    """Replace the text between the two marker comments of a Markdown or LaTeX file with tables."""
    text = decode(path.read_bytes(), str(path))
    line_end = "\r\n" if "\r\n" in text else "\n"
    if path.suffix.lower() == ".tex":
        start, end = _LATEX_MARKS
        tables = "\n".join(to_latex(name, report) for name in report["datasets"])
    else:
        start, end = _MARKDOWN_MARKS
        tables = to_markdown(block for block in blocks if not isinstance(block, Picture))
    region = re.compile(f"(?<={start}).*?(?={end})", re.DOTALL)
    text, found = region.subn(lambda _: f"\n\n{tables}\n".replace("\n", line_end), text)
    if not found:
        raise input_error(path, None, f"mark where the tables go with {start} and {end}")
    Outputs(force=True).write({path: text})  # The markers permit changing the user's file.


def read_published(path: Path) -> dict[str, dict[str, float]]:
    figures = read_json(path)
    if not isinstance(figures, dict) or not all(
        isinstance(models, dict) and all(type(f1) in (int, float) for f1 in models.values())
        for models in figures.values()
    ):
        raise input_error(path, None, 'expected {"DATASET": {"MODEL": F1 in percent}}')
    return figures
