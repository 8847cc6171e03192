"""Pooling over the words of a clause."""

from torch import Tensor


def masked_max(words: Tensor, mask: Tensor) -> Tensor:
    """(batch, length, dim) to (batch, dim). Each row of `mask` must keep at least one word."""
    # Adding takes half the time of `masked_fill`, which passes over the gradient too.
    penalty = words.new_zeros(mask.shape).masked_fill_(~mask, -float("inf"))
    return (words + penalty.unsqueeze(2)).max(dim=1).values
