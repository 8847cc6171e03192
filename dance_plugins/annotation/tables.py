"""Tables of relations as JSON Lines, CSV or Parquet."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from more_itertools import chunked

from dance_plugins.annotation.batches import AnnotatedBatch
from dance_plugins.errors import input_error
from dance_plugins.relations.relation import Relation
from dance_plugins.storage.writing import without_formula

FORMAT_VERSION = 1
COLUMNS: dict[str, Any] = {
    "file": str,
    **{field.name: field.type if field.type in (str, float) else int for field in fields(Relation)},
    "format_version": int,
}
_ROWS_IN_A_GROUP = 10_000

Writer = Callable[[Iterable[AnnotatedBatch], Path], None]


def table_writer(path: Path) -> Writer:
    """Choose the format by the suffix of `path`."""
    writers = {".jsonl": _write_jsonl, ".csv": _write_csv, ".parquet": _write_parquet}
    if (writer := writers.get(path.suffix.lower())) is None:
        cause = f"the name must end in one of {', '.join(writers)}"
        raise input_error(path, None, f"{cause}, unless the input is one .rels or .tok file")
    return writer


def _rows(batches: Iterable[AnnotatedBatch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        for relation in batch.relations:
            yield {"file": batch.file, **relation, "format_version": FORMAT_VERSION}


def _write_jsonl(batches: Iterable[AnnotatedBatch], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(json.dumps(row) + "\n" for row in _rows(batches))


def _write_csv(batches: Iterable[AnnotatedBatch], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(map(without_formula, row.values()) for row in _rows(batches))


def _write_parquet(batches: Iterable[AnnotatedBatch], path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in COLUMNS.items()])
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for rows in chunked(_rows(batches), _ROWS_IN_A_GROUP):
            writer.write_table(pa.Table.from_pylist(rows, schema))
