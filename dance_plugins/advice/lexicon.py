"""The connectives of the inventory that the clause and sentence models judge and offer."""

from collections.abc import Mapping

from dance_plugins.discourse.inventory import (
    CONNECTIVES,
    COORDINATORS,
    OPENERS,
    SUBORDINATORS,
    Position,
    label_set,
    labels_at,
)

CLAUSES, SENTENCES = "clauses", "sentences"
LABELS = {CLAUSES: label_set("advice"), SENTENCES: label_set("malmi")}
"""The labels of the default models."""


def _judged(labels: tuple[str, ...], unit: str) -> dict[str, tuple[str, ...]]:
    return {k: CONNECTIVES[k].senses for k in labels if CONNECTIVES[k].stand_in(LABELS[unit])}


SENSES: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    CLAUSES: _judged(COORDINATORS + SUBORDINATORS, CLAUSES),
    SENTENCES: _judged(OPENERS, SENTENCES),
}
"""The connectives that can be judged, with the relations that each can express."""

# These have one sense each, and suit an essay.
_OFFERED = label_set("offered")
OFFERED_COORDINATORS = tuple(label for label in COORDINATORS if label in _OFFERED)
OFFERED_SUBORDINATORS = tuple(label for label in SUBORDINATORS if label in _OFFERED)
OFFERED_OPENERS = tuple(k for k in OPENERS if k in _OFFERED and k not in COORDINATORS)
PARENTHETICALS = tuple(k for k in labels_at(Position.PARENTHETICAL) if k in SENSES[SENTENCES])

# The description of each relation in messages.
MEANINGS = {
    "addition": "adds a further point",
    "alternative": "gives an alternative",
    "cause": "gives a reason",
    "condition": "sets a condition",
    "contrast": "marks a contrast",
    "example": "gives an example",
    "result": "gives a result",
    "time": "says when",
}
