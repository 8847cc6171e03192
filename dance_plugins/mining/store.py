"""Mined pairs on disk, so that memory stays flat and a killed run loses nothing."""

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

# A pair's id is its batch's number and then its place in the batch: the order of the input.
_IDS_A_BATCH = 1 << 32
_TABLES = """
CREATE TABLE IF NOT EXISTS batches (number INTEGER PRIMARY KEY, digest BLOB, left_out TEXT);
CREATE TABLE IF NOT EXISTS pairs (
    id INTEGER PRIMARY KEY, key BLOB, source TEXT, label TEXT, line TEXT
);
"""
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class MinedBatch(NamedTuple):
    """A batch's outcomes, made ready to store by the worker, to spare the one writing process."""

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
        """Store a batch in one transaction, in place of any earlier one of that number."""
        first_id = number * _IDS_A_BATCH
        with self._database as database:
            database.execute(
                "DELETE FROM pairs WHERE id >= ? AND id < ?", (first_id, first_id + _IDS_A_BATCH)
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
        """Forget what an earlier run, over more text, stored past the first `count` batches."""
        with self._database as database:
            database.execute("DELETE FROM pairs WHERE id >= ?", (count * _IDS_A_BATCH,))
            database.execute("DELETE FROM batches WHERE number >= ?", (count,))

    def left_out(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (stored,) in self._database.execute("SELECT left_out FROM batches"):
            counts.update(json.loads(stored))
        return counts

    def drop_duplicates(self) -> int:
        """Keep the first of the pairs that have the same two sides. Return how many went."""
        self._database.execute(
            "CREATE TEMP TABLE kept AS SELECT min(id) AS id, key, source, label"
            " FROM pairs GROUP BY key"
        )
        query = "SELECT (SELECT count(*) FROM pairs) - (SELECT count(*) FROM kept)"
        return self._database.execute(query).fetchone()[0]

    def group_documents(self, group_of: Callable[[str], str]) -> tuple[int, int]:
        """Put each source in its group. Return the number of groups and of kept pairs."""
        self._database.create_function("group_of", 1, group_of, deterministic=True)
        self._database.execute(
            "CREATE TEMP TABLE documents AS"
            " SELECT source, group_of(source) AS name, count(*) AS size FROM kept GROUP BY source"
        )
        query = "SELECT count(DISTINCT name), coalesce(sum(size), 0) FROM documents"
        return self._database.execute(query).fetchone()

    def group_sizes(self) -> Iterator[tuple[str, int]]:
        """Each group with its number of kept pairs, in an order that is random but fixed.

        The largest is first, so that it goes to train even when there are very few.
        """
        self._database.create_function("digest", 1, digest, deterministic=True)
        return self._database.execute(
            "SELECT name, sum(size) FROM documents GROUP BY name"
            " ORDER BY sum(size) < max(sum(size)) OVER (), digest(name)"
        )

    def split(self, splits: Iterable[tuple[str, str]], caps: Mapping[str, int] | None) -> int:
        """Give each group its split, with its cap of pairs a label. Return how many went."""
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
        """The label and the JSON of each pair of a split, in the order of the input."""
        return self._database.execute(
            "SELECT chosen.label, line FROM chosen CROSS JOIN pairs USING (id)"
            " WHERE split = ? ORDER BY chosen.id",
            (split,),
        )


@contextmanager
def open_store(path: Path) -> Iterator[PairStore]:
    """Open or create the store, and keep other processes out of it."""
    with open_database(path, STORE_VERSION, _TABLES) as database:
        yield PairStore(database)
