"""The features of a pair of clause vectors."""

import torch
from torch import Tensor

NUM_PAIR_FEATURES = 5


def pair_features(first: Tensor, second: Tensor) -> Tensor:
    """Concatenate both vectors, their mean, difference and product (Gao et al. 2021, section 6)."""
    return torch.cat([first, second, (first + second) / 2, first - second, first * second], dim=-1)
