from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dance_plugins.errors import DanceError
from dance_plugins.mining.splits import assign_splits, split_shares


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(1, 50), min_size=3, max_size=300))
def test_no_split_is_empty_or_over_its_share_by_more_than_a_document(sizes):
    shares, pairs = split_shares(0.1, 0.2), Counter()
    for number, split in assign_splits(enumerate(sizes), shares):
        pairs[split] += sizes[number]
    for split, share in shares.items():
        assert 0 < pairs[split] <= share * sum(sizes) + max(sizes)


def test_a_share_of_zero_gets_nothing():
    splits = assign_splits([(name, 1) for name in "abcd"], split_shares(0, 0.5))
    assert [split for _, split in splits] == ["train", "test", "train", "test"]


@pytest.mark.parametrize("shares", [(-0.1, 0.1), (0.5, 0.5), (float("nan"), 0.1), (10, 10)])
def test_impossible_shares_are_refused(shares):
    with pytest.raises(DanceError, match="shares"):
        split_shares(*shares)
