"""Looking up integer keys on the device."""

import torch
from torch import Tensor


def find_keys(sorted_keys: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """Return a position in `sorted_keys` for each of `keys`, and whether the key is there."""
    positions = torch.searchsorted(sorted_keys, keys.contiguous()).clamp_(max=len(sorted_keys) - 1)
    return positions, sorted_keys[positions] == keys
