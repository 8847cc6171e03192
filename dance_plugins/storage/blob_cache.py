"""Results on disk that are slow to compute.

A cache only ever saves time. SQLite lets several runs share it, each row carries a checksum, and
a file that is damaged, locked or read-only costs a warning and the work done anew.
"""

import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from more_itertools import chunked

logger = logging.getLogger(__name__)

# SQLITE_ERROR is what a damaged list of tables or columns gives.
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_KEYS_PER_QUERY = 500
_LOCK_TIMEOUT_SECONDS = 30


class BlobCache:
    """Bytes by key, in the table `table` of the file `path`."""

    def __init__(self, path: Path, table: str) -> None:
        self.path = path
        self._table = table
        self._warned = False

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The values of those keys that have a sound one."""
        found = {}
        with self._forgiving(), self._connect() as database:
            for chunk in map(set, chunked(keys, _KEYS_PER_QUERY)):
                query = f"SELECT * FROM {self._table} WHERE key IN ({','.join('?' * len(chunk))})"
                for key, value, checksum in database.execute(query, tuple(chunk)):
                    intact = isinstance(value, bytes) and key in chunk
                    if intact and zlib.crc32(key + value) == checksum:
                        found[key] = value
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        rows = [(key, value, zlib.crc32(key + value)) for key, value in values.items()]
        with self._forgiving(), self._connect() as database, database:
            database.executemany(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        # A connection for each call, because data loaders fork and connections must not.
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_LOCK_TIMEOUT_SECONDS)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(
                f"CREATE TABLE IF NOT EXISTS {self._table}"
                " (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)"
            )
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if not self._warned:
                logger.warning("cannot use the cache %s (%s); working without", self.path, error)
                self._warned = True
            # A full disk or a lock passes, and the rows that are there stay good.
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(_DAMAGE) or isinstance(error, UnicodeDecodeError):
                with suppress(OSError):
                    self.path.unlink()
