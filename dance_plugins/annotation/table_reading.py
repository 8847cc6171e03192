"""Reading a table of relations that `dance annotate` wrote."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dance_plugins.annotation.tables import FORMAT_VERSION
from dance_plugins.corpora.pair import Place
from dance_plugins.corpora.rows import Layout, read_rows
from dance_plugins.corpora.standoff import EXPLICIT, IMPLICIT
from dance_plugins.errors import input_error
from dance_plugins.relations.relation import Relation

_OFFSETS = ("start", "end", "arg1_start", "arg1_end", "arg2_start", "arg2_end")


def relations_by_document(path: Path, documents: Sequence[Path]) -> dict[Path, list[Relation]]:
    """Assign each row to one of `documents`: by its path, or else by its file's name alone."""
    by_name = defaultdict(list)
    for document in documents:
        by_name[document.stem].append(document)
    found: dict[Path, list[Relation]] = {document: [] for document in documents}
    for row, place in read_rows(path, Layout(required=("file", "type", "sense", *_OFFSETS))):
        relation, file = _relation(row, place), Path(str(row.get("file")))
        named = by_name[file.stem]
        if len(named) > 1:
            named = [each for each in named if each.resolve() == file.resolve()]
        if not named:
            raise place.error(f"there is no gold document for {json.dumps(str(file))}")
        found[named[0]].append(relation)
    if not any(found.values()):
        raise input_error(path, None, "there are no relations in it")
    return found


def _relation(row: Mapping[str, Any], place: Place) -> Relation:
    version = str(row.get("format_version") or FORMAT_VERSION)
    if not version.isdecimal() or int(version) > FORMAT_VERSION:
        raise place.error(f"this release cannot read format {version:.10}; upgrade DAnCE")
    if row.get("type") not in (EXPLICIT, IMPLICIT):
        raise place.error(f'"type": expected explicit or implicit, found {row.get("type")!r:.40}')
    values: dict[str, Any] = dict.fromkeys(_OFFSETS)
    for name in _OFFSETS if row["type"] == EXPLICIT else _OFFSETS[2:]:
        digits = str(row.get(name)).removesuffix(".0")  # pandas saves such columns as floats.
        if not (digits.isdecimal() and len(digits) < 20):
            raise place.error(f'"{name}": expected an offset, found {row.get(name)!r:.40}')
        values[name] = int(digits)
    texts = ("type", "connective", "sense", "arg1", "arg2")
    try:
        values["probability"] = float(row.get("probability") or 1)
    except (TypeError, ValueError):
        raise place.error('"probability": expected a number') from None
    values |= {name: str(row.get(name) or "") for name in texts}
    return Relation(**values)
