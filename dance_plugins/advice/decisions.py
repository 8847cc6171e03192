"""When a model's probabilities are worth a piece of advice.

The thresholds were chosen for the default model on development data; see docs/model-card.md.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from dance_plugins.advice.lexicon import CLAUSES, MEANINGS, SENSES, SENTENCES
from dance_plugins.advice.site import Choice, Fault, Site
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.discourse.inventory import CONNECTIVES, SUBORDINATORS, Connective
from dance_plugins.inference.scorer import Probabilities

MOST_SUGGESTIONS = 3
_LEAST_SHARE_OF_THE_BEST = 0.1
_CLEAR_LINK = 0.9


@dataclass(frozen=True)
class Thresholds:
    replace_odds: dict[str, float]
    """By unit: how many times as probable as the writer's relation another one must be."""
    replace_share: dict[str, float]
    """By unit: that relation's least share of the probability of all connectives."""
    reversal_odds: float
    """The odds for a cause in place of "although", which says the opposite of what is meant."""


# Between a student's clauses, a connective that the model doubts is usually right all the same. So
# below `eager`, only a reversal or overwhelming odds are worth a word.
EAGERNESS = {
    "cautious": Thresholds({CLAUSES: 2000, SENTENCES: 100}, {CLAUSES: 0.6, SENTENCES: 0.5}, 100),
    "normal": Thresholds({CLAUSES: 500, SENTENCES: 20}, {CLAUSES: 0.5, SENTENCES: 0.3}, 12),
    "eager": Thresholds({CLAUSES: 3, SENTENCES: 3}, {CLAUSES: 0.25, SENTENCES: 0.25}, 3),
}
# How many times as probable as the writer's relation no link at all must be.
_REMOVE_ODDS = 200
# The least probability of a relation to insert.
_INSERT_PROBABILITY = 0.205
# The writer's word is evidence too, and multiplies the odds. Students write "and" or "on the other
# hand" for want of another word, and seldom "if" or "although". Their "so" and "because" are looser
# than those of edited prose, which is all that the model knows.
_TRUST = {
    "on the other hand": 0.15,
    **dict.fromkeys(("but", "when"), 2),
    **dict.fromkeys(("if", "unless", "as"), 3),
    **dict.fromkeys(("although", "though", "even though", "because"), 4),
    **dict.fromkeys(("for example", "for instance"), 4),
    "or": 6,
    "so": 8,
}
# "Then", "Finally" and "And" order an essay's points, which an encyclopedia seldom does.
_TRUST_IN_ORDERING = 10
# "And" says little, so advice towards it gains the writer little.
_TOWARDS_AND = 2


def relation_probabilities(probabilities: Probabilities) -> dict[str, float]:
    """A connective with two senses gives half of its probability to each."""
    totals: dict[str, float] = defaultdict(float)
    for label, probability in probabilities.items():
        for relation in (senses := CONNECTIVES[label].senses):
            totals[relation] += probability / len(senses)
    return totals


def possible_here(
    unit: str, probabilities: Probabilities, fronted: bool = False
) -> dict[str, float]:
    """The probabilities, given that the label is one that can stand at such a site."""
    kept = {
        label: probability
        for label, probability in probabilities.items()
        if (label in SENSES[unit] and (label in SUBORDINATORS or not fronted))
        or (label == NO_CONNECTIVE and unit == SENTENCES)
    }
    total = sum(kept.values())
    return {label: probability / total for label, probability in kept.items()} if total else {}


def _ranked(site: Site, probabilities: Probabilities) -> list[Choice]:
    offers = [Choice(k, site.edits[k], k, p) for k, p in probabilities.items() if k in site.edits]
    best = sorted(offers, key=lambda choice: -choice.probability)[:MOST_SUGGESTIONS]
    return [c for c in best if c.probability >= _LEAST_SHARE_OF_THE_BEST * best[0].probability]


def _evidence(unit: str, written: Connective, relation: str) -> float:
    """How much the writer's word raises the odds that a change to `relation` needs."""
    evidence = _TRUST.get(written.label, 1) * (_TOWARDS_AND if relation == "addition" else 1)
    if unit == SENTENCES and ("time" in written.senses or written.label == "and"):
        evidence *= _TRUST_IN_ORDERING
    return evidence


def decide(site: Site, scores: Probabilities) -> Fault | None:
    """The advice that the most eager level gives here, with the first level that gives it."""
    probabilities = possible_here(site.unit, scores, site.fronted)
    no_link = probabilities.pop(NO_CONNECTIVE, None)
    written = CONNECTIVES.get(site.observed or "")
    alike = {k for k in probabilities if written and written.shares_a_sense(CONNECTIVES[k])}
    others = {label: p for label, p in probabilities.items() if label not in alike}
    choices = _ranked(site, others)
    relation = CONNECTIVES[choices[0].connective].senses[0] if choices else ""
    best = relation_probabilities(others)[relation]
    fault = Fault(
        site.rule, site.span, site.sentence, "", choices, "eager", links_back=site.links_back
    )

    if written is None:
        # A model with no label for "no link" would ask for one everywhere.
        if no_link is None or best < _INSERT_PROBABILITY:
            return None
        message = f"This sentence seems to be linked to the one before: it {MEANINGS[relation]}."
        return replace(fault, kind="insert", message=f"{message} A linking word would show that.")
    if not alike:  # The model knows nothing of the writer's relation.
        return None
    fault = replace(fault, questioned=written.label)
    fit = sum(probabilities[label] for label in alike)
    evidence = _evidence(site.unit, written, relation)
    is_reversal = written.label in ("although", "though") and relation == "cause"
    is_needless = NO_CONNECTIVE in site.edits and (no_link or 0) >= _REMOVE_ODDS * fit
    for level, thresholds in EAGERNESS.items() if choices else ():
        stands_out = best >= thresholds.replace_share[site.unit] * sum(probabilities.values())
        if level == "eager" and is_needless:
            break
        odds = thresholds.replace_odds[site.unit] * evidence
        if stands_out and best >= (thresholds.reversal_odds if is_reversal else odds) * fit:
            says = " or ".join(MEANINGS[sense] for sense in written.senses)
            message = (
                f"“{written.label.capitalize()}” {says}, but here the reader expects "
                f"a word that {MEANINGS[relation]}."
            )
            is_phrase = written.label == "on the other hand" and site.rule == "wrong-opener"
            return replace(
                fault,
                rule="misused-phrase" if is_phrase else site.rule,
                message=message,
                level=level,
            )
    if no_link and is_needless:
        choice = Choice("no connective", site.edits[NO_CONNECTIVE], NO_CONNECTIVE, no_link)
        message = f"This sentence follows the one before without “{written.label}”."
        return replace(
            fault, rule="needless-link", kind="remove", message=message, choices=[choice]
        )
    return None


def with_connective(fault: Fault, site: Site, scores: Probabilities) -> Fault:
    """Add the model's connective to the marks that mend a run-on; first, if its link is clear."""
    if not (offers := _ranked(site, possible_here(site.unit, scores))):
        return fault
    best = offers[0]
    marks = [choice._replace(probability=1 - best.probability) for choice in fault.choices]
    is_clear = best.probability >= _CLEAR_LINK and best.connective != "and"
    return replace(fault, choices=[best, *marks] if is_clear else [*marks, best])
