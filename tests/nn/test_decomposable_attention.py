import torch

from dance_plugins.nn.decomposable_attention import DecomposableAttention
from tests.nn.batches import DIM, assert_same_with_gradients, random_trees


def naive_pair(layer, first, second):
    a, b = [layer.null, *first], [layer.null, *second]
    e = torch.stack([torch.stack([layer.attend(x) @ layer.attend(y) for y in b]) for x in a])
    beta = [e[i].softmax(0) @ torch.stack(b) for i in range(len(a))]
    alpha = [e[:, j].softmax(0) @ torch.stack(a) for j in range(len(b))]
    v_a = sum(layer.compare(torch.cat(both)) for both in zip(a, beta, strict=True))
    v_b = sum(layer.compare(torch.cat(both)) for both in zip(b, alpha, strict=True))
    return layer.aggregate(torch.cat([v_a, v_b])), e.softmax(1)


def test_against_the_equations():
    words, _, _, mask = random_trees(0, lengths=(3, 1, 6, 2, 5, 4))
    layer = DecomposableAttention(DIM, 8).double()
    words.requires_grad_()
    sides = [side[real] for side, real in zip(words, mask, strict=True)]
    expected = [naive_pair(layer, sides[pair], sides[3 + pair]) for pair in range(3)]

    features, alignments = layer(words, mask)

    expected_features = torch.stack([pair[0] for pair in expected])
    assert_same_with_gradients(features, expected_features, [words, *layer.parameters()])
    for padded, (_, alignment) in zip(alignments, expected, strict=True):
        torch.testing.assert_close(padded[: alignment.size(0), : alignment.size(1)], alignment)
