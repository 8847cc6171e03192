"""Can a classifier tell a pair's label from the form of its edges alone?"""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

EDGE_CHARACTERS = 3
MOST_PAIRS_A_LABEL = 2_000


def shape(text: str) -> str:
    """Keep casing, punctuation and spacing, and hide which letter or digit it is."""
    return "".join("X" if c.isupper() else "x" if c.isalnum() else c for c in text)


def edge_features(first: str, second: str) -> dict[str, str]:
    features = {}
    for name, side in (("first", first), ("second", second)):
        for size in range(1, EDGE_CHARACTERS + 1):
            features[f"{name} start {size}"] = shape(side[:size])
            features[f"{name} end {size}"] = shape(side[-size:])
    return features


def balanced_sample(corpus: Path) -> list[dict]:
    lines = defaultdict(list)
    for path in sorted(corpus.glob("*.jsonl")):
        with path.open(encoding="utf-8") as file:
            for line in file:
                lines[json.loads(line)["label"]].append(line)
    size = min(MOST_PAIRS_A_LABEL, *map(len, lines.values()))
    sampler = random.Random(0)
    return [json.loads(line) for group in lines.values() for line in sampler.sample(group, size)]


def edge_accuracy(sides: Sequence[tuple[str, str]], labels: Sequence[str]) -> float:
    classifier = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1_000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    features = [edge_features(*pair) for pair in sides]
    return 100 * cross_val_score(classifier, features, labels, cv=folds).mean()


def report_leak(corpus: Path) -> None:
    pairs = balanced_sample(corpus)
    labels = [pair["label"] for pair in pairs]
    mined = [(pair["first"], pair["second"]) for pair in pairs]
    # The control: text merely cut at the connective does leak, and the classifier must find that.
    cut = [
        (pair["text"][: pair["connective_span"][0]], pair["text"][pair["connective_span"][1] :])
        for pair in pairs
    ]
    print(
        f"{corpus.name}: {len(pairs):,} pairs; chance {100 / len(set(labels)):.1f}%,"
        f" mined {edge_accuracy(mined, labels):.1f}%, merely cut {edge_accuracy(cut, labels):.1f}%"
    )
