"""Both sides of a batch of pairs as one batch of clauses, so that an encoder runs once."""

import torch
from allennlp.data import TextFieldTensors
from torch import Tensor


def stack_sides(first: TextFieldTensors, second: TextFieldTensors) -> TextFieldTensors:
    """All first sides, then all second sides, padded with zeros to one shape."""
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
