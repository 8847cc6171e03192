"""Files of human ratings, and of a model's answers to the same items."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dance_plugins.corpora.pair import Place, normalize_label
from dance_plugins.corpora.rows import Layout, read_rows
from dance_plugins.errors import input_error

_COLUMNS = ("id", "answer", "gold")
_LAYOUT = Layout(_COLUMNS, {name: i for i, name in enumerate(_COLUMNS)}, skip_comments=True)
_GOLD_HEADERS = ("gold", "gold_connective")


@dataclass
class Item:
    gold: str
    answers: list[str] = field(default_factory=list)

    @property
    def majority(self) -> str | None:
        """The answer of more than half of the raters."""
        answer, count = Counter(self.answers).most_common(1)[0]
        return answer if 2 * count > len(self.answers) else None


def read_ratings(path: Path) -> dict[str, Item]:
    """Read one answer a row: the item's id, the rater's connective and the author's."""
    items: dict[str, Item] = {}
    for row, place in read_rows(path, _LAYOUT):
        id_, answer, gold = (
            _id(row, place),
            _label(row, "answer", place),
            _label(row, "gold", place),
        )
        if not items and gold in _GOLD_HEADERS:
            continue
        item = items.setdefault(id_, Item(gold))
        if item.gold != gold:
            raise place.error(f'the item {id_} has the gold "{item.gold}" on an earlier row')
        item.answers.append(answer)
    if not items:
        raise input_error(path, None, "there are no ratings in it")
    return items


def read_answers(path: Path, items: Mapping[str, Item]) -> dict[str, str]:
    """Read a model's `label` by `id`. A run's predictions have the id as their `source`."""
    answers: dict[str, str] = {}
    for row, place in read_rows(path, Layout(required=("label",))):
        id_, label = _id({"id": row.get("source"), **row}, place), _label(row, "label", place)
        if answers.setdefault(id_, label) != label:
            raise place.error(f"the item {id_} has another label on an earlier row")
    if missing := [id_ for id_ in items if id_ not in answers]:
        cause = f"{len(missing):,} rated items have no prediction; the first is {missing[0]}"
        raise input_error(path, None, cause)
    return answers


def _id(row: Mapping[str, Any], place: Place) -> str:
    if row.get("id") is None or not str(row["id"]).strip():
        raise place.error('"id": the field is missing or empty')
    return str(row["id"]).strip()


def _label(row: Mapping[str, Any], name: str, place: Place) -> str:
    label = normalize_label(row[name]) if isinstance(row.get(name), str) else None
    if label is None:
        raise place.error(f'"{name}": expected a connective')
    return label
