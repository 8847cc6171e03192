"""The SQLite file in which an unfinished job keeps its results."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dance_plugins.errors import DanceError

_ADVICE = {
    "SQLITE_BUSY": "another run is writing to this folder",
    "SQLITE_NOTADB": "delete it to start afresh",
    "SQLITE_CORRUPT": "delete it to start afresh",
    "SQLITE_FULL": "make room here and in TMPDIR, then run the same command to resume",
}


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


@contextmanager
def open_database(path: Path, version: int, tables: str) -> Iterator[sqlite3.Connection]:
    """Open or create the database, lock it exclusively, and run the SQL script `tables`."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if database.execute("PRAGMA user_version").fetchone()[0] not in (0, version):
                raise DanceError(f"{path}: written by another version; delete it to start afresh")
            database.executescript(
                "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
                f" PRAGMA user_version = {version}; {tables} COMMIT;"
            )
            yield database
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        advice = _ADVICE.get(name, "run the same command to resume")
        raise DanceError(f"{path}: {error}; {advice}") from error
