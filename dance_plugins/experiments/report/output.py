"""Writing a report's files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dance_plugins.errors import input_error
from dance_plugins.experiments.report.blocks import Block, Heading, Picture, to_html, to_markdown
from dance_plugins.experiments.report.contents import METHOD
from dance_plugins.experiments.report.summary import REPORT_FORMAT
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.versioned import read_json, write_stored
from dance_plugins.storage.writing import atomic_path, atomic_write

_TITLE = "DAnCE report"
_START, _END = "<!-- dance report -->", "<!-- end of dance report -->"
_REGION = re.compile(f"(?<={_START}).*(?={_END})", re.DOTALL)


def write_report(report: dict[str, Any], blocks: Sequence[Block], out: Path) -> None:
    blocks = [METHOD, *blocks] if report["datasets"] else blocks
    write_stored(out / "report.json", *REPORT_FORMAT, report, indent=None)
    for picture in (block for block in blocks if isinstance(block, Picture)):
        with atomic_path(out / picture.path) as scratch:
            scratch.write_bytes(picture.svg)
    with atomic_write(out / "report.md") as file:
        file.write(to_markdown([Heading(_TITLE, 1), *blocks]))
    with atomic_write(out / "report.html") as file:
        file.write(to_html(_TITLE, blocks))


def insert_tables(blocks: Sequence[Block], path: Path) -> None:
    """Put the report, less its pictures, between the two marks in a Markdown file."""
    with open_text(path) as file:
        text = file.read()
    tables = to_markdown(block for block in blocks if not isinstance(block, Picture))
    text, found = _REGION.subn(lambda _: f"\n\n{tables}\n", text)
    if not found:
        raise input_error(path, None, f"mark the tables' place with {_START} and {_END}")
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
