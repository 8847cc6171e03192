"""The batched Tree-LSTM against a plain recursion."""

import pytest
import torch

from dance_plugins.nn.tree_lstm import ChildSumTreeLstm
from tests.nn.batches import DIM, assert_same_with_gradients, random_trees

HIDDEN = 4


def naive_summary(layer, states):
    if layer.child_attention is None or not states:
        return sum(states, torch.zeros(HIDDEN, dtype=torch.double))
    queries, keys, values = layer.child_attention.attention.project(torch.stack(states)).chunk(3, 1)
    attended = (queries @ keys.T / HIDDEN**0.5).softmax(1) @ values
    return layer.child_attention.output(attended.sum(0)).tanh()


def naive_node(layer, x, heads, j):
    children = [naive_node(layer, x, heads, k) for k, head in enumerate(heads) if head == j != k]
    summary = naive_summary(layer, [h for h, _ in children])
    i, o, u = (layer.word_gates(x[j]) + layer.child_gates(summary)).chunk(3)
    c = i.sigmoid() * u.tanh()
    for h_k, c_k in children:
        c = c + (layer.word_forget(x[j]) + layer.child_forget(h_k)).sigmoid() * c_k
    return o.sigmoid() * c.tanh(), c


def naive_roots(layer, words, heads, mask):
    trees = [row[real].tolist() for row, real in zip(heads, mask, strict=True)]
    roots = [next(j for j, head in enumerate(tree) if head == j) for tree in trees]
    return torch.stack([naive_node(layer, *t)[0] for t in zip(words, trees, roots, strict=True)])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("attention", [False, True])
def test_against_recursion_on_random_trees(attention, seed):
    words, heads, depths, mask = random_trees(seed)
    layer = ChildSumTreeLstm(DIM, HIDDEN, attention).double()
    words.requires_grad_()
    actual, expected = layer(words, heads, depths, mask), naive_roots(layer, words, heads, mask)
    assert_same_with_gradients(actual, expected, [words, *layer.parameters()])


@pytest.mark.parametrize("lengths", [(1,), (1, 1, 1), (2,), (2, 1)])
@pytest.mark.parametrize("attention", [False, True])
def test_the_smallest_batches(attention, lengths):
    words, heads, depths, mask = random_trees(0, lengths)
    layer = ChildSumTreeLstm(DIM, HIDDEN, attention).double()
    expected = naive_roots(layer, words, heads, mask)
    torch.testing.assert_close(layer(words, heads, depths, mask), expected)
