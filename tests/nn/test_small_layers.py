import torch

from dance_plugins.nn.self_attention import SelfAttention
from dance_plugins.nn.sparse_pair_scorer import SparsePairScorer
from tests.nn.batches import DIM, random_trees


def test_self_attention_sees_real_words_only():
    words, _, _, mask = random_trees(0)
    layer = SelfAttention(DIM).double()
    for actual, clause, real in zip(layer(words, mask), words, mask, strict=True):
        queries, keys, values = layer.project(clause[real]).chunk(3, dim=1)
        torch.testing.assert_close(actual[real], (queries @ keys.T / DIM**0.5).softmax(1) @ values)


def test_the_sparse_scorer_adds_up_the_features_that_are_present():
    features = torch.tensor([[0, 2], [0, 3], [2, 0], [2, 3], [3, 2], [4, 4]])
    scorer = SparsePairScorer(features, num_terms=5, num_labels=1)
    scorer.weights.weight.data = torch.tensor([[1.0], [2], [4], [8], [16], [32]])
    scores = scorer(torch.tensor([[2, 4], [3, 0], [0, 0]]), torch.tensor([[3, 0], [2, 3], [0, 0]]))
    assert scores.flatten().tolist() == [2 + 4 + 8, 1 + 2 + 16, 0]
    scores.sum().backward()
    assert scorer.weights.weight.grad.is_sparse
