"""When a model's probabilities are worth a piece of advice.

The thresholds were chosen for the default model on validation documents; see docs/model-card.md.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from dance_plugins.advice.lexicon import LEXICONS, SENTENCES
from dance_plugins.advice.site import Site
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.inference.scorer import Probabilities
from dance_plugins.mining.connectives import SUBORDINATORS

MOST_SUGGESTIONS = 3
_LEAST_SHARE_OF_THE_BEST = 0.1


@dataclass(frozen=True)
class Thresholds:
    replace_odds: float
    """How many times as probable as the writer's relation another one must be."""
    replace_share: float
    """That relation's least share of the probability of all connectives."""
    remove_odds: float
    """How many times as probable as the writer's relation no link at all must be."""
    insert_probability: float
    """The least probability of the relation to insert."""


EAGERNESS = {
    "cautious": Thresholds(40, 0.5, 1000, 0.35),
    "normal": Thresholds(10, 0.25, 200, 0.205),
    "eager": Thresholds(4, 0.25, 100, 0.12),
}
# "And" says little, so a writer gains more from advice away from it than from advice towards it.
_AND_FACTOR = 2


class Decision(NamedTuple):
    kind: str
    ranked: list[tuple[str, float]]
    """The connectives to offer, with their probabilities."""


def relation_probabilities(unit: str, probabilities: Probabilities) -> dict[str, float]:
    """A connective with two senses gives half of its probability to each."""
    totals: dict[str, float] = defaultdict(float)
    for label, probability in probabilities.items():
        for relation in (senses := LEXICONS[unit].senses.get(label, ())):
            totals[relation] += probability / len(senses)
    return totals


def possible_here(unit: str, probabilities: Probabilities, fronted: bool = False) -> Probabilities:
    """The probabilities, given that the label is one that can stand at such a site."""
    kept = {
        label: probability
        for label, probability in probabilities.items()
        if (label in LEXICONS[unit].senses and (label in SUBORDINATORS or not fronted))
        or (label == NO_CONNECTIVE and unit == SENTENCES)
    }
    total = sum(kept.values())
    return {label: probability / total for label, probability in kept.items()} if total else {}


def decide(site: Site, scores: Probabilities, thresholds: Thresholds) -> Decision | None:
    lexicon, observed = LEXICONS[site.unit], site.observed
    probabilities = dict(possible_here(site.unit, scores, site.fronted))
    no_link = probabilities.pop(NO_CONNECTIVE, None)
    alike = {k for k in probabilities if observed and lexicon.shares_a_sense(k, observed)}
    others = {label: p for label, p in probabilities.items() if label not in alike}
    ranked = sorted(((k, p) for k, p in others.items() if k in site.edits), key=lambda e: -e[1])
    ranked = [
        e for e in ranked[:MOST_SUGGESTIONS] if e[1] >= _LEAST_SHARE_OF_THE_BEST * ranked[0][1]
    ]
    relations = relation_probabilities(site.unit, others)
    best = relations[lexicon.senses[ranked[0][0]][0]] if ranked else 0

    if observed is None:
        # A model with no label for "no link" would ask for one everywhere.
        wanted = no_link is not None and best >= thresholds.insert_probability
        return Decision("insert", ranked) if wanted else None
    if not alike:  # The model knows nothing of the writer's relation.
        return None
    fit = sum(probabilities[label] for label in alike)
    stands_out = ranked and best >= thresholds.replace_share * sum(probabilities.values())
    odds = thresholds.replace_odds / (_AND_FACTOR if observed == "and" else 1)
    if stands_out and best >= odds * fit * (_AND_FACTOR if ranked[0][0] == "and" else 1):
        return Decision("replace", ranked)
    if no_link and NO_CONNECTIVE in site.edits and no_link >= thresholds.remove_odds * fit:
        return Decision("remove", [(NO_CONNECTIVE, no_link)])
    return None
