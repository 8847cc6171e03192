"""Random batches, and the comparison of a layer with a naive version of it."""

import random

import torch

from dance_plugins.nn.anchor_gcn import AnchorGraphs

DIM, NUM_RELATIONS = 6, 5


def random_trees(seed, lengths=(7, 1, 4, 9, 2)):
    """Words, heads, depths and mask. The padding of the words is noise."""
    generator = random.Random(seed)
    torch.manual_seed(seed)
    heads = torch.zeros(len(lengths), max(lengths), dtype=torch.long)
    depths = torch.zeros_like(heads)
    for row, length in enumerate(lengths):
        order = generator.sample(range(length), length)
        heads[row, order[0]] = order[0]
        for count, word in enumerate(order[1:], start=1):
            heads[row, word] = generator.choice(order[:count])
            depths[row, word] = depths[row, heads[row, word]] + 1
    mask = torch.arange(max(lengths)) < torch.tensor(lengths).unsqueeze(1)
    return torch.randn(*heads.shape, DIM, dtype=torch.double), heads, depths, mask


def random_graphs(seed):
    """Words and graphs, with broken anchors, anchors of one word, and clauses with no subject."""
    words, heads, _, mask = random_trees(seed)
    positions = torch.arange(mask.size(1)).expand_as(mask)
    subject = (positions == 1) & mask & (torch.arange(len(mask)) != 2).unsqueeze(1)
    anchor = ((torch.rand(mask.shape) < 0.8) | (positions == 0)) & mask & ~subject
    heads = torch.where(anchor.gather(1, heads), heads, positions)
    relations = torch.randint(1, NUM_RELATIONS, mask.shape)
    return words, AnchorGraphs(subject, anchor, heads, relations)


def assert_same_with_gradients(actual, expected, inputs):
    torch.testing.assert_close(actual, expected, atol=1e-6, rtol=1e-5)
    direction = torch.randn_like(expected)
    gradients = [torch.autograd.grad(output, inputs, direction) for output in (actual, expected)]
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)
    assert all(gradient.abs().sum() > 0 for gradient in gradients[0])
