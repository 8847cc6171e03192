"""Fit the advisor's thresholds: python -m research.recipes.thresholds [faults] [links]

A threshold of a common fault is the lowest at which its rule is precise enough on the development
essays of ELLIPSE, and rare enough in edited prose. A threshold of a connective model is set by the
share of the untouched places in edited prose that may get advice. All text is validation data.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.advice_quality import advice_on, edited_paragraphs
from benchmarks.learners import agreement, ellipse_essays
from dance_plugins import load_advisor
from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import CAUTIOUS, EAGER, LEVELS, NORMAL
from dance_plugins.advice.judgement import judge
from dance_plugins.advice.paragraph import AnalysedParagraph, Models, analyse
from dance_plugins.advice.rules import RULES
from dance_plugins.advice.thresholds import Thresholds
from dance_plugins.errors import DanceError
from dance_plugins.text.essay import Essay
from research.recipes.ship import store_calibration

Fitted = dict[str, dict[str, float]]

_FAULTS = ("fused-sentence", "comma-splice", "fragment", "missing-conjunction")
_CANDIDATES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_LEAST_PRECISION = {CAUTIOUS: 0.9, NORMAL: 0.85, EAGER: 0.6}
# For each rule, the most pieces of advice in 1,000 words of edited prose.
_MOST_IN_PROSE = {CAUTIOUS: 0.1, NORMAL: 0.2, EAGER: 0.6}
# Edited prose has real comma splices, so that rule may give this many times as much.
_MORE_SPLICES = 1.5
# For each score, the share of the places in edited prose that reach its threshold.
_SHARES = {
    "clauses": {CAUTIOUS: 0.001, NORMAL: 0.003, EAGER: 0.018},
    # There are only about a hundred openers, so a smaller share would depend on one outlier.
    "sentences": {CAUTIOUS: 0.001, NORMAL: 0.01, EAGER: 0.018},
    "needless-link": {EAGER: 0.005},
    "missing-link": {EAGER: 0.01},
}
# No labelled set has enough of these cases, so they were chosen by reading the advice. At the
# normal log-odds, the decision flags under 1% of the right connectives that it was fitted on.
_CHOSEN: Fitted = {
    "linking-word": {EAGER: 0.4, NORMAL: 0.7, CAUTIOUS: 0.9},
    "adverb-splice": {EAGER: 0.2, NORMAL: 0.5, CAUTIOUS: 0.9},
    "missing-comma": {EAGER: 0.6, NORMAL: 0.85},
    "misplaced-comma": {EAGER: 0.6, NORMAL: 0.85},
    "rewrite": {EAGER: 0.5, CAUTIOUS: 0.9},
    "no-rewrite": {EAGER: 0.4, NORMAL: 0.7},
    "doubted-and": {NORMAL: 0.3},
    "vague-and": {NORMAL: 1.5},
    "decision": {EAGER: 0.5, NORMAL: 2.5, CAUTIOUS: 4.5},
}


def fit_faults(models: Models) -> Fitted:
    essays, prose = list(ellipse_essays("validation")), list(edited_paragraphs("validation"))
    words, fitted = sum(len(text.split()) for text in prose), Fitted({name: {} for name in _FAULTS})
    others = [name for name in RULES if name not in (*_FAULTS, "adverb-as-conjunction")]
    for value in _CANDIDATES:
        trial = Thresholds(_CHOSEN | {name: {CAUTIOUS: value} for name in _FAULTS})
        advisor = Advisor(replace(models, thresholds=trial))
        counts = agreement(advisor, essays, NORMAL, others)
        in_prose = Counter(
            a.rule for text in prose for a in advice_on(advisor, text, NORMAL, others)
        )
        for name in _FAULTS:
            right, pieces = counts.agreeing[name], counts.pieces[name]
            rate = 1000 * in_prose[name] / words
            print(f"{name} at {value}: {right} of {pieces} right, {rate:.2f} in prose", flush=True)
            rate /= _MORE_SPLICES if name == "comma-splice" else 1
            for level in LEVELS:
                if right >= _LEAST_PRECISION[level] * pieces > 0 and rate <= _MOST_IN_PROSE[level]:
                    fitted[name].setdefault(level, value)
    return fitted


def _link_scores(paragraph: AnalysedParagraph) -> Iterator[tuple[str, float]]:
    for site in paragraph.sites:
        if site.edits and (scores := paragraph.connectives_for(site.unit, site.pair)):
            judged = judge(site, scores)
            if site.observed is None:
                yield "missing-link", judged.best
            elif site.rule != "paragraph-opener":
                yield site.unit, judged.odds
            if site.observed and site.rule == "wrong-opener":
                yield "needless-link", judged.odds_of_no_link


def fit_links(models: Models) -> Fitted:
    scores = defaultdict(list)
    for text in edited_paragraphs("validation"):
        try:
            essay = Essay.from_text(text)
        except DanceError:  # A paragraph in another language.
            continue
        for paragraph in analyse(essay, models, EAGER):
            for name, score in _link_scores(paragraph):
                scores[name].append(score)
    return {
        name: {
            level: float(f"{np.quantile(scores[name], 1 - share):.3g}")
            for level, share in shares.items()
        }
        for name, shares in _SHARES.items()
    }


def main() -> None:
    models = load_advisor().models
    thresholds = dict(models.thresholds.scores) | _CHOSEN
    for part in sys.argv[1:] or ("faults", "links"):
        thresholds |= {"faults": fit_faults, "links": fit_links}[part](models)
        store_calibration("thresholds", thresholds)
    print(thresholds)


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
