"""Stacks both sides of a batch of pairs into one batch, so that the encoder runs only once."""

import torch
from allennlp.data import TextFieldTensors
from torch import Tensor


def stack_sides(first: TextFieldTensors, second: TextFieldTensors) -> TextFieldTensors:
    """Return all first sides followed by all second sides, zero-padded to the same shape."""
    return {
        indexer: {key: _stack(tensor, second[indexer][key]) for key, tensor in tensors.items()}
        for indexer, tensors in first.items()
    }


def _stack(first: Tensor, second: Tensor) -> Tensor:
    shape = torch.Size(map(max, first.shape, second.shape))
    stacked = first.new_zeros(2, *shape)
    for side, tensor in zip(stacked, (first, second), strict=True):
        side[tuple(map(slice, tensor.shape))] = tensor
    return stacked.flatten(0, 1)
