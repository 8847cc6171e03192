"""Computes the hidden states of all layers of a frozen transformer, for the bundled heads."""

from typing import Any

import torch
from torch import Tensor, nn


def layer_states(transformer: Any, ids: Tensor) -> Tensor:
    """Map one text's (length,) pieces to (layers + 1, length, dim) states, embeddings first.

    The states grow in magnitude from layer to layer, so the function normalizes the lower layers.
    The model itself normalizes the top layer.
    """
    ids = ids.unsqueeze(0)
    output = transformer(ids, attention_mask=torch.ones_like(ids), output_hidden_states=True)
    lower = torch.cat(output.hidden_states[:-1])
    lower = nn.functional.layer_norm(lower, [transformer.config.hidden_size])
    return torch.cat([lower, output.last_hidden_state])
