from collections import Counter

import pytest
from allennlp.data import Vocabulary

from dance_plugins.data.pair_loader import PairLoader
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.errors import DanceError
from tests.training import write_pairs


@pytest.fixture
def path(tmp_path):
    pairs = [("Word " * (1 + n % 7), "B.", "and" if n >= 3 else "so") for n in range(30)]
    return write_pairs(tmp_path / "pairs.jsonl", pairs)


def lines_by_batch(path, **options):
    loader = PairLoader(PairReader(), str(path), batch_size=8, **options)
    loader.index_with(Vocabulary.from_instances(loader.iter_instances()))
    batches = [[place.line for place in batch["place"]] for batch in loader]
    assert len(batches) == len(loader)
    return batches


def test_an_epoch_has_each_pair_once(path):
    batches = lines_by_batch(path, shuffle=True)
    assert sorted(line for batch in batches for line in batch) == list(range(1, 31))
    assert sorted(map(len, batches)) == [7, 7, 8, 8]


def test_workers_change_nothing(path):
    assert lines_by_batch(path, num_workers=2) == lines_by_batch(path)


def test_labels_can_be_drawn_evenly(path):
    drawn = Counter(line for batch in lines_by_batch(path, balance_labels=True) for line in batch)
    assert [drawn.pop(line) for line in (1, 2, 3)] == [5, 5, 5]
    assert list(drawn.values()) == [1] * 15


def test_a_missing_label_is_named(tmp_path):
    path = write_pairs(tmp_path / "pairs.jsonl", [("A.", "B.", "so"), ("A.", "B.")])
    with pytest.raises(DanceError, match=r'pairs\.jsonl:2: "label" is missing'):
        lines_by_batch(path)


def test_an_unknown_label_is_named(path):
    with pytest.raises(DanceError, match=r'pairs\.jsonl:4: .* know the label "and"; .*: so'):
        vocab = Vocabulary(tokens_to_add={"labels": ["so"]})
        PairLoader(PairReader(), str(path), batch_size=8).index_with(vocab)
