"""The layers against equations 2 to 7 of Gao et al. (2021), a word at a time."""

import pytest
import torch
from torch.nn.functional import leaky_relu, one_hot

from dance_plugins.nn.anchor_gcn import AnchorGcn
from dance_plugins.nn.pair_features import pair_features
from tests.nn.batches import DIM, NUM_RELATIONS, assert_same_with_gradients, random_graphs


def naive_attention(layer, h, i, neighbours):
    scores = []
    for j, relation in neighbours:
        arc = one_hot(torch.tensor(relation), NUM_RELATIONS)
        both = [layer.head.weight @ h[i], layer.dependent.weight @ torch.cat([h[j], arc])]
        scores.append(layer.attention.flatten() @ torch.cat(both))  # (2)
    alpha = leaky_relu(torch.stack(scores), 0.2).softmax(0)  # (3)
    values = [layer.value.weight @ h[j] for j, _ in neighbours]
    return alpha @ torch.stack(values), alpha  # (4)


def naive_clause(layer, h, subject, anchor, heads, relations):
    words = [i for i, inside in enumerate(anchor) if inside]
    vectors, weights = [h[i] for i in words], {}
    for index, i in enumerate(words if layer.arc_attention else []):
        neighbours = [(i, 0)] + [(j, relations[j]) for j in words if heads[j] == i and j != i]
        if not layer.directed and heads[i] != i:
            neighbours.append((heads[i], relations[i]))
        vectors[index], alpha = naive_attention(layer.arc_attention, h, i, neighbours)
        weights |= {(i, j): a for (j, _), a in zip(neighbours, alpha.tolist(), strict=True)}
    h_anchor = torch.stack(vectors).max(0).values  # (5)
    if layer.convolution is None:
        return h_anchor, weights
    w, b = layer.convolution.convolution.lin.weight, layer.convolution.convolution.bias
    nodes = [(w @ h_anchor + b).relu()]  # (6)
    if any(subject):
        nodes.append((w @ h[subject.index(True)] + w @ h_anchor + b).relu())
    return sum(nodes) / len(nodes), weights  # (7)


VARIANTS = {
    "ga": {"num_relations": NUM_RELATIONS},
    "fa": {"num_relations": None},
    "undirected": {"num_relations": NUM_RELATIONS, "directed": False},
    "no gcn": {"num_relations": NUM_RELATIONS, "convolve": False},
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_against_the_equations(variant, seed):
    words, graphs = random_graphs(seed)
    layer = AnchorGcn(DIM, **variant).double()
    for parameter in layer.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    words.requires_grad_()
    clauses = zip(words, *(tensor.tolist() for tensor in graphs), strict=True)
    expected, weights = zip(*(naive_clause(layer, *clause) for clause in clauses), strict=True)

    actual, arc_weights = layer(words, graphs)

    assert_same_with_gradients(actual, torch.stack(expected), [words, *layer.parameters()])
    edges = arc_weights.to_list() if arc_weights else []
    by_edge = {(c, *edge): w for c, clause in enumerate(weights) for edge, w in clause.items()}
    assert {(c, i, j): w for c, i, j, w in edges} == pytest.approx(by_edge, abs=1e-6)


def test_a_batch_with_no_arcs():
    words, graphs = random_graphs(0)
    first_word = torch.zeros_like(graphs.anchor).index_fill(1, torch.tensor(0), True)
    graphs = graphs._replace(anchor=first_word, heads=torch.zeros_like(graphs.heads))
    layer = AnchorGcn(DIM, NUM_RELATIONS, convolve=False).double()
    torch.testing.assert_close(layer(words, graphs)[0], layer.arc_attention.value(words[:, 0]))


def test_the_five_features():
    assert pair_features(torch.tensor([6.0]), torch.tensor([2.0])).tolist() == [6, 2, 4, 4, 12]
