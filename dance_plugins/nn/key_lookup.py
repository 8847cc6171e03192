"""Looking up integer keys on the device."""

import torch
from torch import Tensor


def find_keys(sorted_keys: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """For each of `keys`, a position in `sorted_keys`, and whether it really stands there."""
    positions = torch.searchsorted(sorted_keys, keys.contiguous()).clamp_(max=len(sorted_keys) - 1)
    return positions, sorted_keys[positions] == keys
