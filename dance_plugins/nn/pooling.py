"""Pooling over the words of a clause."""

from torch import Tensor


def masked_max(words: Tensor, mask: Tensor) -> Tensor:
    """Max-pool (batch, length, dim) to (batch, dim). Each row needs an unmasked word."""
    # Addition takes half the time of `masked_fill`, which also has to mask the gradient.
    penalty = words.new_zeros(mask.shape).masked_fill_(~mask, -float("inf"))
    return (words + penalty.unsqueeze(2)).max(dim=1).values
