"""The inventory of connectives, with one connective for each row of `connectives.tsv`."""

import csv
from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Position(StrEnum):
    """The syntactic positions in which a connective can occur."""

    COORDINATOR = "coordinator"  # A, but B.
    SUBORDINATOR = "subordinator"  # A because B. Because B, A.
    PREPOSITION = "preposition"  # A by doing B. A in order to do B.
    OPENER = "opener"  # A. However, B.
    PARENTHETICAL = "parenthetical"  # A. B, however, did.
    ADVERB = "adverb"  # A. B also did.
    CORRELATIVE = "correlative"  # Not only A, but also B.


@dataclass(frozen=True)
class Connective:
    label: str
    forms: tuple[str, ...]
    """The label, and its other spellings."""
    positions: frozenset[Position]
    """If this is empty, the finder ignores the connective, and only the advice rules use it."""
    comma_before: bool
    """Whether a comma precedes it when it joins two clauses."""
    comma_after: bool
    """Whether it needs a comma to count as an opener: "Instead," but not "Instead of"."""
    senses: tuple[str, ...]
    """The discourse relations that it can express, starting with the most frequent."""
    sets: frozenset[str]
    near: str | None
    """A more frequent connective with nearly the same meaning."""
    counterpart: str | None
    """The equivalent that takes a noun instead of a clause, or the reverse.

    For example, "despite" is the counterpart of "although".
    """
    wrong_forms: tuple[str, ...]
    """Incorrect forms of the connective that learners use."""

    @property
    def joins_clauses(self) -> bool:
        return not self.positions.isdisjoint((Position.COORDINATOR, Position.SUBORDINATOR))

    def shares_a_sense(self, other: "Connective") -> bool:
        return not set(self.senses).isdisjoint(other.senses)

    def stand_in(self, labels: Container[str]) -> str | None:
        """Return this label if it is in `labels`, or else its closest synonym there, or None."""
        if self.label in labels:
            return self.label
        return CONNECTIVES[self.near].stand_in(labels) if self.near else None


def _read(path: Path) -> dict[str, Connective]:
    with path.open(encoding="utf-8", newline="") as file:
        return {
            row["label"]: Connective(
                label=row["label"],
                forms=(row["label"], *filter(None, row["other forms"].split(","))),
                positions=frozenset(map(Position, row["positions"].split())),
                comma_before="before" in row["comma"],
                comma_after="after" in row["comma"],
                senses=tuple(row["senses"].split()),
                sets=frozenset(row["sets"].split()),
                near=row["near"] or None,
                counterpart=row["counterpart"] or None,
                wrong_forms=tuple(filter(None, row["wrong forms"].split(","))),
            )
            for row in csv.DictReader(file, delimiter="\t", restval="")
        }


CONNECTIVES = _read(Path(__file__).with_name("connectives.tsv"))
BY_FORM = {form: connective for connective in CONNECTIVES.values() for form in connective.forms}


def labels_at(*positions: Position) -> tuple[str, ...]:
    """Return the labels of the connectives that can occur in any of `positions`."""
    return tuple(c.label for c in CONNECTIVES.values() if not c.positions.isdisjoint(positions))


def label_set(name: str) -> tuple[str, ...]:
    return tuple(c.label for c in CONNECTIVES.values() if name in c.sets)


COORDINATORS = labels_at(Position.COORDINATOR)
SUBORDINATORS = labels_at(Position.SUBORDINATOR)
CLAUSE_CONNECTIVES = COORDINATORS + SUBORDINATORS
OPENERS = labels_at(Position.OPENER)
