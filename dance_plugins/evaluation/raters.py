"""Compares human raters with the authors' connectives (Malmi et al., 2018, section 5.3)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.corpora.ratings import Item
from dance_plugins.evaluation.scores import accuracy, confusion_matrix, macro_f1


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
    """Return the observed agreement between two raters of the same item, and Fleiss' kappa."""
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
