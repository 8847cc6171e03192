"""Stores mined pairs on disk, so that memory use is constant and a killed run can resume."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from dance_plugins.jobs.database import digest, open_database
from dance_plugins.mining.pairs import LeftOut, MinedPair

STORE_VERSION = 1

# A pair's id combines its batch number and its index in the batch, so ids follow input order.
_IDS_PER_BATCH = 1 << 32
_TABLES = """
CREATE TABLE IF NOT EXISTS batches (number INTEGER PRIMARY KEY, digest BLOB, left_out TEXT);
CREATE TABLE IF NOT EXISTS pairs (
    id INTEGER PRIMARY KEY, key BLOB, source TEXT, label TEXT, line TEXT
);
"""
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class MinedBatch(NamedTuple):
    """The results of a batch. Workers serialize them to reduce the load on the single writer."""

    rows: list[tuple[bytes, str, str, str]]
    left_out: Counter[str]

    @classmethod
    def collect(cls, outcomes: Iterable[MinedPair | LeftOut]) -> "MinedBatch":
        batch = cls([], Counter())
        for outcome in outcomes:
            if isinstance(outcome, LeftOut):
                batch.left_out[outcome.value] += 1
            else:
                key = digest(f"{outcome.first}\n{outcome.second}".casefold())
                line = _to_json({k: v for k, v in outcome._asdict().items() if v is not None})
                batch.rows.append((key, outcome.source, outcome.label, line))
        return batch


class PairStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def has(self, number: int, batch_digest: bytes) -> bool:
        query = "SELECT 1 FROM batches WHERE number = ? AND digest = ?"
        return self._database.execute(query, (number, batch_digest)).fetchone() is not None

    def put(self, number: int, batch_digest: bytes, batch: MinedBatch) -> None:
        """Store a batch in one transaction, replacing any earlier batch with the same number."""
        first_id = number * _IDS_PER_BATCH
        with self._database as database:
            database.execute(
                "DELETE FROM pairs WHERE id >= ? AND id < ?", (first_id, first_id + _IDS_PER_BATCH)
            )
            database.executemany(
                "INSERT INTO pairs VALUES (?, ?, ?, ?, ?)",
                ((pair_id, *row) for pair_id, row in enumerate(batch.rows, first_id)),
            )
            database.execute(
                "INSERT OR REPLACE INTO batches VALUES (?, ?, ?)",
                (number, batch_digest, json.dumps(batch.left_out)),
            )

    def keep_batches(self, count: int) -> None:
        """Delete all but the first `count` batches. An earlier run may have had more input."""
        with self._database as database:
            database.execute("DELETE FROM pairs WHERE id >= ?", (count * _IDS_PER_BATCH,))
            database.execute("DELETE FROM batches WHERE number >= ?", (count,))

    def left_out(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (stored,) in self._database.execute("SELECT left_out FROM batches"):
            counts.update(json.loads(stored))
        return counts

    def drop_duplicates(self) -> int:
        """Keep the first of any pairs with the same two sides, and return the number dropped."""
        self._database.execute(
            "CREATE TEMP TABLE kept AS SELECT min(id) AS id, key, source, label"
            " FROM pairs GROUP BY key"
        )
        query = "SELECT (SELECT count(*) FROM pairs) - (SELECT count(*) FROM kept)"
        return self._database.execute(query).fetchone()[0]

    def group_documents(self, group_of: Callable[[str], str]) -> tuple[int, int]:
        """Assign each source to its group. Return the numbers of groups and of kept pairs."""
        self._database.create_function("group_of", 1, group_of, deterministic=True)
        self._database.execute(
            "CREATE TEMP TABLE documents AS"
            " SELECT source, group_of(source) AS name, count(*) AS size FROM kept GROUP BY source"
        )
        query = "SELECT count(DISTINCT name), coalesce(sum(size), 0) FROM documents"
        return self._database.execute(query).fetchone()

    def group_sizes(self) -> Iterator[tuple[str, int]]:
        """Yield each group and its number of kept pairs, in a fixed pseudo-random order.

        The largest group comes first, so it goes to the training split even if there are very few
        groups.
        """
        self._database.create_function("digest", 1, digest, deterministic=True)
        return self._database.execute(
            "SELECT name, sum(size) FROM documents GROUP BY name"
            " ORDER BY sum(size) < max(sum(size)) OVER (), digest(name)"
        )

    def split(self, splits: Iterable[tuple[str, str]], caps: Mapping[str, int] | None) -> int:
        """Assign groups to splits, cap the pairs per label, and return the number dropped."""
        with self._database as database:
            database.execute(
                "CREATE TEMP TABLE splits (name TEXT PRIMARY KEY, split TEXT, cap INT)"
            )
            database.executemany(
                "INSERT INTO splits VALUES (?, ?, ?)",
                ((name, split, caps[split] if caps else 0) for name, split in splits),
            )
            database.execute(
                "CREATE TEMP TABLE chosen (id INTEGER PRIMARY KEY, split TEXT, label TEXT)"
            )
            # A key is a hash, so the lowest keys are a random sample.
            rank = "row_number() OVER (PARTITION BY split, label ORDER BY key)" if caps else "0"
            database.execute(
                f"""INSERT INTO chosen SELECT id, split, label FROM (
                    SELECT id, split, label, cap, {rank} AS rank
                    FROM kept JOIN documents USING (source) JOIN splits USING (name)
                ) WHERE rank <= cap ORDER BY id"""
            )
        query = "SELECT (SELECT count(*) FROM kept) - (SELECT count(*) FROM chosen)"
        return self._database.execute(query).fetchone()[0]

    def lines(self, split: str) -> Iterator[tuple[str, str]]:
        """Yield the label and the JSON line of each pair in a split, in input order."""
        return self._database.execute(
            "SELECT chosen.label, line FROM chosen CROSS JOIN pairs USING (id)"
            " WHERE split = ? ORDER BY chosen.id",
            (split,),
        )


@contextmanager
def open_store(path: Path) -> Iterator[PairStore]:
    """Open or create the store, and lock it against other processes."""
    with open_database(path, STORE_VERSION, _TABLES) as database:
        yield PairStore(database)
