"""Pooling over the words of a clause."""

from torch import Tensor


def masked_max(words: Tensor, mask: Tensor) -> Tensor:
    """(batch, length, dim) to (batch, dim). Each row of `mask` must keep at least one word."""
    return words.masked_fill(~mask.unsqueeze(2), -float("inf")).max(dim=1).values
