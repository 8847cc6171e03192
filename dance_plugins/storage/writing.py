"""Writing files atomically."""

import csv
import glob
import io
import os
import platform
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import psutil

from dance_plugins.errors import printable


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path next to `path`, and rename it to `path` if the block succeeds.

    A file that is replaced keeps its permissions.
    """
    target = Path(path)
    # Never replace a special file such as /dev/stdout.
    if target.exists() and not target.is_file():
        yield target
        return
    target = target.resolve()  # Replace the target of a symbolic link, not the link itself.
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(target)
    scratch = target.with_name(f"{_prefix(target)}{os.getpid()}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        if target.exists():
            scratch.touch(0o600)  # Keep the new content of a private file private.
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _prefix(target: Path) -> str:
    machine = zlib.crc32(platform.node().encode())
    return f".{target.name[:100]}.{machine:08x}."


def _remove_abandoned(target: Path) -> None:
    """Remove temporary files left by processes on the same host that were killed while writing."""
    for scratch in target.parent.glob(f"{glob.escape(_prefix(target))}*.tmp"):
        process = scratch.name.split(".")[-3]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            scratch.unlink(missing_ok=True)


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[IO[str]]:
    """Write UTF-8 text atomically, so that `path` never holds partly written content."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield file


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Format rows as CSV for a spreadsheet, escaping text that it would evaluate as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()  # Without a byte order mark, Excel assumes Windows-1252.


def as_cell(cell: object) -> object:
    """Escape formulas and control characters, so that a value is a safe single-line cell."""
    guarded = without_formula(cell)
    return printable(guarded) if isinstance(guarded, str) else guarded


def without_formula(cell: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@"))
    return f"'{cell}" if is_formula else cell
