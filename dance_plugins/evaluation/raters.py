"""Human raters against the authors' connectives, as in section 5.3 of Malmi et al. (2018)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dance_plugins.corpora.pair import NO_CONNECTIVE, Place, normalize_label
from dance_plugins.corpora.rows import Layout, read_rows
from dance_plugins.errors import input_error
from dance_plugins.evaluation.scores import accuracy, confusion_matrix, macro_f1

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


def compare_raters(items: Mapping[str, Item], model: Mapping[str, str] | None) -> dict[str, Any]:
    gold = [item.gold for item in items.values() for _ in item.answers]
    answers = [answer for item in items.values() for answer in item.answers]
    labels = sorted({*gold, *answers})
    majority = {id_: answer for id_, item in items.items() if (answer := item.majority)}
    explicit = [
        id_
        for id_, answer in majority.items()
        if NO_CONNECTIVE not in (answer, items[id_].gold, model and model[id_])
    ]

    def score(ids: Sequence[str], answer_of: Mapping[str, str]) -> dict[str, float] | None:
        return _scores([items[id_].gold for id_ in ids], [answer_of[id_] for id_ in ids])

    settings = {
        name: {
            "items": len(ids),
            "raters": _scores(gold, answers) if name == "A" else score(ids, majority),
            "model": score(ids, model) if model else None,
        }
        for name, ids in {"A": list(items), "B": list(majority), "C": explicit}.items()
    }
    return {
        "items": len(items),
        "answers": len(answers),
        "majority": len(majority),
        "unanimous": sum(len(set(item.answers)) == 1 for item in items.values()),
        **_agreement([item.answers for item in items.values() if len(item.answers) > 1]),
        "labels": labels,
        "confusion": confusion_matrix(gold, answers, labels).astype(int).tolist(),
        "settings": settings,
    }


def _scores(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, float] | None:
    if not gold:
        return None
    confusion = confusion_matrix(gold, predicted, sorted({*gold, *predicted}))
    return {"accuracy": float(accuracy(confusion)), "macro_f1": float(macro_f1(confusion))}


def _agreement(items: Sequence[Sequence[str]]) -> dict[str, float | None]:
    """How often two raters of an item agree, and Fleiss' kappa."""
    if not items:
        return {"agreement": None, "kappa": None}
    observed = sum(
        sum(n * (n - 1) for n in Counter(answers).values()) / (len(answers) * (len(answers) - 1))
        for answers in items
    ) / len(items)
    counts = Counter(answer for answers in items for answer in answers)
    chance = sum((count / counts.total()) ** 2 for count in counts.values())
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"agreement": observed, "kappa": kappa}
