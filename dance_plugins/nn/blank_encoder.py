"""A pretrained masked language model's vector at a blank."""

from typing import Any, Self

import torch
from torch import Tensor, nn

from dance_plugins.errors import DanceError
from dance_plugins.nn.fingerprint import Fingerprint


class BlankEncoder(nn.Module):
    """Wraps a Hugging Face encoder, of which the top `trainable_layers` learn; None for all of it.

    Frozen weights are left out of the saved state, since they come with the pretrained model.
    """

    def __init__(self, transformer: Any, name: str, trainable_layers: int | None = 0) -> None:
        super().__init__()
        self.transformer = transformer
        self.frozen = trainable_layers == 0
        self.output_dim: int = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None  # Never used, and not a part of a masked language model.
        if trainable_layers is not None:
            transformer.requires_grad_(False)
            for layer in _top_layers(transformer, trainable_layers):
                layer.requires_grad_(True)
        frozen = {n: p for n, p in self.named_parameters() if not p.requires_grad}
        self._frozen_names = list(frozen)
        self.fingerprint = Fingerprint(frozen.values(), name)
        self.register_state_dict_post_hook(_drop_frozen)
        self.register_load_state_dict_pre_hook(_restore_frozen)
        self.train()

    def train(self, mode: bool = True) -> Self:
        """A frozen encoder has no dropout, so that its vectors can be kept."""
        super().train(mode)
        self.transformer.train(mode and not self.frozen)
        return self

    def forward(self, ids: Tensor, mask: Tensor, blank: Tensor) -> Tensor:
        """Map (batch, length) word pieces to the (batch, output_dim) vectors where `blank` is."""
        ids = ids.masked_fill(~mask, self.transformer.config.pad_token_id or 0)
        states = self.transformer(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return states[torch.arange(len(ids), device=ids.device), blank.max(dim=1).indices]


def _top_layers(transformer: Any, count: int) -> list[nn.Module]:
    if count == 0:
        return []
    total = transformer.config.num_hidden_layers
    stacks = (m for m in transformer.modules() if isinstance(m, nn.ModuleList) and len(m) == total)
    layers = list(next(stacks, []))
    if not 0 < count <= len(layers):
        raise DanceError(f"trainable_layers must be from 0 to {len(layers)}, or null for all")
    return layers[-count:]


def _drop_frozen(module: BlankEncoder, state: dict[str, Tensor], prefix: str, _: Any) -> None:
    for name in module._frozen_names:
        del state[prefix + name]


def _restore_frozen(module: BlankEncoder, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    for name in module._frozen_names:
        state[prefix + name] = module.get_parameter(name)
