"""Rows with named fields, from JSON Lines or from a table as a spreadsheet saves it."""

import csv
import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from more_itertools import peekable

from dance_plugins.corpora.pair import Place, normalize_label
from dance_plugins.discourse.inventory import BY_FORM
from dance_plugins.errors import input_error
from dance_plugins.storage.reading import open_text

logger = logging.getLogger(__name__)

Row = tuple[dict[str, Any], Place]
_Line = tuple[int, str]
_DELIMITERS = ",\t;|"
_HEADER_SEARCH_LINES = 100


@dataclass(frozen=True)
class Layout:
    """Where a file keeps its fields.

    `columns` gives a field another header or JSON key, or else a position from 0 in a table
    with no header. `skip_comments` skips a table's lines that start with `#`.
    """

    required: Sequence[str] = ("first", "second")
    columns: Mapping[str, str | int] = field(default_factory=dict)
    skip_comments: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other headers, each with the field that it stands for."""

    def name_of(self, header: str) -> str:
        header = header.strip().lower()
        header = self.aliases.get(header, header)
        if not self.columns:
            return header
        renamed = (
            name
            for name, column in self.columns.items()
            if str(column).lower() == header and isinstance(column, str)
        )
        return next(renamed, header)


def read_rows(path: str | os.PathLike[str], layout: Layout) -> Iterator[Row]:
    with open_text(path) as file:
        yield from parse_rows(file, os.fspath(path), layout)


def parse_rows(text: Iterable[str], path: str, layout: Layout) -> Iterator[Row]:
    """Tell the format by the first line of content, and yield each row that is not empty."""
    # Files joined end to end keep their byte order marks.
    lines = ((number, line.lstrip("\ufeff")) for number, line in enumerate(text, start=1))
    head = []
    for number, line in lines:
        head.append((number, line))
        if line.strip() and not line.startswith("#"):
            is_json = line.lstrip().startswith("{") or {".json", ".jsonl"} & {*Path(path).suffixes}
            yield from (_json_rows if is_json else _table_rows)(chain(head, lines), path, layout)
            return


def _json_rows(lines: Iterator[_Line], path: str, layout: Layout) -> Iterator[Row]:
    for number, line in lines:
        if not line.strip() or line.startswith("#"):
            continue
        place = Place(path, number)
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
            raise place.error(f"broken JSON ({cause}); write one object a line") from None
        except (RecursionError, ValueError) as error:
            raise place.error(f"broken JSON ({error})") from None
        if not isinstance(value, dict):
            raise place.error("expected one JSON object a line")
        yield {layout.name_of(key): item for key, item in value.items()}, place


def _table_rows(lines: Iterator[_Line], path: str, layout: Layout) -> Iterator[Row]:
    head = list(islice(lines, _HEADER_SEARCH_LINES))
    positions = {name: at for name, at in layout.columns.items() if isinstance(at, int)}
    if found := _find_header(head, layout):
        start, delimiter, header = found
        positions = _positions(header, Place(path, head[start][0]))
        if titles := [n for n, line in head[:start] if line.strip(f"{_DELIMITERS} \n")]:
            logger.info("%s: skipped %d title line(s) above the header", path, len(titles))
        head = head[start + 1 :]
    elif positions:
        delimiter, header = _guess_delimiter(head, max(positions.values()) + 1), []
    else:
        raise _missing_column(head, path, layout)
    width = len(header)
    for cells, place in _records(chain(head, lines), delimiter, path, layout.skip_comments):
        if not any(cell.strip() for cell in cells):
            continue
        names = [layout.name_of(cell.lstrip("#")) for cell in cells]
        if header and all(name in names for name in layout.required):
            # Another header, where two files were joined. Its columns may be in another order.
            positions, width = _positions(names, place), len(names)
            continue
        width = width or (len(positions) if layout.aliases else len(cells))
        if any(cell.strip() for cell in cells[width:]):
            raise place.error(
                f"{len(cells)} cells where {width} are expected; "
                f"put quotes around text that contains {delimiter!r}"
            )
        if (at := positions.get("label", width)) < len(cells) and _is_clause(*cells[at : at + 2]):
            raise place.error(
                f'the label "{cells[at]:.40}" looks like a clause; '
                f"put quotes around text that contains {delimiter!r}"
            )
        yield {name: cells[at] for name, at in positions.items() if at < len(cells)}, place


def _is_clause(cell: str, following: str = "") -> bool:
    """Whether a stray delimiter has pushed a side into the label's column."""
    label = normalize_label(cell) or ""
    if " " not in label or label in BY_FORM:
        return False
    return cell.rstrip().endswith(tuple(".!?")) or normalize_label(following) in BY_FORM


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _find_header(head: list[_Line], layout: Layout) -> tuple[int, str, list[str]] | None:
    for index, (_, line) in enumerate(head):
        for delimiter in _DELIMITERS:
            header = [layout.name_of(cell) for cell in _split(line.lstrip("#"), delimiter)]
            if all(name in header for name in layout.required):
                while not header[-1]:
                    header.pop()
                return index, delimiter, header
    return None


def _positions(header: list[str], place: Place) -> dict[str, int]:
    for name in ("first", "second", "label", "text"):
        if header.count(name) > 1:
            raise place.error(f'two columns are named "{name}"')
    return {name: position for position, name in enumerate(header)}


def _guess_delimiter(head: list[_Line], width: int) -> str:
    """Tabs if the rows have enough of them, since prose has none; else what fits most rows."""
    rows = [line for _, line in head if not line.startswith("#")]
    return max("\t,;|", key=lambda d: sum(_is_wide(row, d, width) for row in rows))


def _is_wide(line: str, delimiter: str, width: int) -> bool:
    return len(line.split("\t") if delimiter == "\t" else _split(line, delimiter)) >= width


def _missing_column(head: list[_Line], path: str, layout: Layout) -> Exception:
    candidates = [
        (number, {layout.name_of(cell) for cell in _split(line, delimiter)})
        for number, line in head
        if line.strip()
        for delimiter in _DELIMITERS
    ]
    number, names = max(candidates, key=lambda candidate: len(candidate[1] & {*layout.required}))
    missing = " or ".join(f'"{name}"' for name in layout.required if name not in names)
    return input_error(path, number, f"the header has no column {missing}")


def _records(
    numbered_lines: Iterator[_Line], delimiter: str, path: str, skip_comments: bool
) -> Iterator[tuple[list[str], Place]]:
    """Yield each record with the line it starts on. A quoted cell may span lines."""
    lines = peekable(numbered_lines)
    taken: list[_Line] = []

    def take() -> str | None:
        if not lines:
            return None
        taken.append(next(lines))
        return taken[-1][1]

    while lines:
        number, line = lines.peek()
        if skip_comments and line.startswith("#"):
            next(lines)
            continue
        taken.clear()
        place = Place(path, number)
        reader = csv.reader(
            iter(take, None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            cells: list[str] | None = next(reader)
        except csv.Error as error:
            if delimiter != "\t":
                raise place.error(_explain(error)) from None
            cells = None
        # Most programs write TSV with no quoting, so a quote may just be a part of the text.
        if cells is None or (delimiter == "\t" and any("\t" in cell for cell in cells)):
            lines.prepend(*taken[1:])
            cells = line.rstrip("\n").split("\t")
        yield cells, place


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return "a cell is far past the limit on clause length, or its quote is never closed"
    return 'a quoted cell is not closed properly; write a quote inside a cell as ""'
