import random
from collections import Counter
from itertools import product

import pytest

from dance_plugins.data import terms
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.data.terms import SparseFeatureVocabulary, TermIndexer
from tests.training import write_pairs


def features(tmp_path, pairs, max_words=1, repeats=1, **options):
    reader = PairReader(token_indexers={"terms": TermIndexer(max_words)})
    instances = list(reader.read(write_pairs(tmp_path / "pairs.jsonl", pairs))) * repeats
    vocab = SparseFeatureVocabulary.from_pairs(instances, **options)
    ids = {"": 0, **vocab.get_token_to_index_vocabulary("terms")}
    found = [tuple(name.split("\t")) for name in vocab.get_token_to_index_vocabulary("features")]
    assert found == sorted(found, key=lambda feature: [ids[term] for term in feature])
    return set(found)


@pytest.mark.parametrize("repeats", [1, 5])
def test_word_pairs_against_plain_counting(tmp_path, monkeypatch, repeats):
    monkeypatch.setattr(terms, "_PAIRS_PER_BLOCK", 50)
    generator, words = random.Random(0), [f"w{n}x" for n in range(14)]
    sides = [[generator.choices(words, range(14), k=4) for _ in "ab"] for _ in range(60)]
    counts = Counter(f for a, b in sides for f in product({"", ".", *a}, {"", ".", *b}))
    expected = {feature for feature, count in counts.items() if count >= 5} - {("", "")}
    pairs = [(" ".join(a), " ".join(b), "so") for a, b in sides]
    assert 50 < len(expected) < len(counts) - 50
    assert features(tmp_path, pairs, repeats=repeats) == expected


def test_ngrams_keep_their_side(tmp_path):
    pairs = [("It rained", "Go", "so"), ("It rained hard", "Stay", "so")]
    found = features(tmp_path, pairs, max_words=2, min_samples=2, word_pairs=False)
    assert found == {("it", ""), ("rained", ""), ("it rained", ""), (".", ""), ("", ".")}
