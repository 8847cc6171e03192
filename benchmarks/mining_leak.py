"""Can a classifier tell a pair's label from the form of its edges alone?"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

MOST_PAIRS_A_LABEL = 2_000


def shape(text: str) -> str:
    """Keep casing, punctuation and spacing, and hide which letter or digit it is."""
    return "".join("X" if c.isupper() else "x" if c.isalnum() else c for c in text)


def edges(side: str) -> list[str]:
    """The marks and spaces at each end, with the casing of the letter next to them."""
    return [shape(re.findall(r"^[\W_]*.?", text, re.DOTALL)[0]) for text in (side, side[::-1])]


def edges_and_word_lengths(side: str) -> list[str]:
    """Three characters at each end. This also tells "I" from "He" from "The", which is content."""
    return [shape(text[:size]) for text in (side, side[::-1]) for size in (1, 2, 3)]


def balanced_sample(corpus: Path) -> list[dict]:
    lines = defaultdict(list)
    for path in sorted(corpus.glob("*.jsonl")):
        with path.open(encoding="utf-8") as file:
            for line in file:
                lines[json.loads(line)["label"]].append(line)
    size = min(MOST_PAIRS_A_LABEL, *map(len, lines.values()))
    sampler = random.Random(0)
    return [json.loads(line) for group in lines.values() for line in sampler.sample(group, size)]


def accuracy(
    view: Callable[[str], list[str]], sides: Sequence[tuple[str, str]], labels: Sequence[str]
) -> float:
    classifier = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1_000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    features = [
        {str(n): seen for n, seen in enumerate(view(first) + view(second))}
        for first, second in sides
    ]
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
        f" mined {accuracy(edges, mined, labels):.1f}%,"
        f" merely cut {accuracy(edges, cut, labels):.1f}%,"
        f" mined with word lengths {accuracy(edges_and_word_lengths, mined, labels):.1f}%"
    )
