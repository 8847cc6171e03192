"""Parses on disk, keyed by text and parser version.

The cache only ever saves time. SQLite lets several runs share it, each row carries a checksum,
and a file that is damaged, locked or read-only costs a warning and a fresh parse.
"""

import hashlib
import json
import logging
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from more_itertools import chunked

from dance_plugins.files import cache_dir
from dance_plugins.syntax.clause import DependencyTree, ParsedClause

logger = logging.getLogger(__name__)

_KEYS_PER_QUERY = 500
_LOCK_TIMEOUT_SECONDS = 30
_SCHEMA = "CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB, checksum INTEGER)"


class ParseCache:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or cache_dir() / "parses-v1.sqlite"
        self._warned = False

    def load(self, version: str, texts: Sequence[str]) -> dict[str, ParsedClause]:
        """The stored parses of those texts that have a sound one."""
        text_of = {_key(version, text): text for text in texts}
        clauses = {}
        with self._forgiving(), self._connect() as database:
            for keys in chunked(text_of, _KEYS_PER_QUERY):
                query = f"SELECT * FROM parses WHERE key IN ({','.join('?' * len(keys))})"
                for key, parse, checksum in database.execute(query, keys):
                    intact = isinstance(parse, bytes) and key in text_of
                    if intact and zlib.crc32(key + parse) == checksum:
                        clauses[text_of[key]] = _decode(parse)
        return clauses

    def save(self, version: str, clauses: Mapping[str, ParsedClause]) -> None:
        parses = {_key(version, text): _encode(clause) for text, clause in clauses.items()}
        rows = [(key, parse, zlib.crc32(key + parse)) for key, parse in parses.items()]
        with self._forgiving(), self._connect() as database, database:
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        # A connection for each call, because data loaders fork and connections must not.
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_LOCK_TIMEOUT_SECONDS)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if not self._warned:
                logger.warning("cannot use the parse cache %s (%s); parsing anew", self.path, error)
                self._warned = True
            busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not busy:
                with suppress(OSError):
                    self.path.unlink()


def _key(version: str, text: str) -> bytes:
    return hashlib.blake2b(f"{version}\0{text}".encode(), digest_size=16).digest()


def _encode(clause: ParsedClause) -> bytes:
    tree = clause.tree
    columns = [tree.words, tree.spaces, tree.tags, tree.heads, tree.relations]
    row = [columns, clause.subject, clause.anchor, clause.fell_back]
    return json.dumps(row, separators=(",", ":")).encode()


def _decode(parse: bytes) -> ParsedClause:
    columns, subject, anchor, fell_back = json.loads(parse)
    return ParsedClause(DependencyTree(*columns), subject, anchor, fell_back)
