"""Encodes a blank with a pretrained masked language model."""

from contextvars import ContextVar
from typing import Any, Self

import torch
from torch import Tensor, nn

from dance_plugins.errors import DanceError
from dance_plugins.nn.fingerprint import Fingerprint
from dance_plugins.nn.frozen import leave_out_frozen
from dance_plugins.nn.int8_linear import quantize_transformer

_PIECES_A_CPU_PASS = 320
# The positions of the blanks in the current pass. A context variable lets threads share an encoder.
_BLANKS: ContextVar[tuple[Tensor, Tensor] | None] = ContextVar("blanks", default=None)


class BlankEncoder(nn.Module):
    """Wraps a Hugging Face encoder, and returns its vector at the blank of each text.

    The top `trainable_layers` layers are trained, or the whole encoder if it is None. Frozen
    weights are left out of the saved state, since they come with the pretrained model. The output
    concatenates the states of the top `output_layers` layers. `int8` speeds up a frozen encoder.
    `normalize_layers` suits a model such as ModernBERT, whose states grow from layer to layer.
    """

    def __init__(
        self,
        transformer: Any,
        name: str,
        trainable_layers: int | None = 0,
        output_layers: int = 1,
        int8: bool = False,
        normalize_layers: bool = False,
    ) -> None:
        super().__init__()
        if not 0 < output_layers <= (depth := transformer.config.num_hidden_layers):
            raise DanceError(f"output_layers must be from 1 to {depth}")
        if int8 and trainable_layers != 0:
            raise DanceError("int8 needs a frozen transformer: trainable_layers 0")
        self.transformer = transformer
        self.frozen = trainable_layers == 0
        self.int8 = int8
        self.normalize_layers = normalize_layers
        self.output_layers = output_layers
        self.output_dim: int = output_layers * transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None  # Never used, and not a part of a masked language model.
        if trainable_layers is not None:
            transformer.requires_grad_(False)
            for layer in top_layers(transformer, trainable_layers):
                layer.requires_grad_(True)
        frozen = {key: p for key, p in self.named_parameters() if not p.requires_grad}
        self.fingerprint = Fingerprint(frozen, name)
        leave_out_frozen(self)
        self.train()
        if self.frozen and transformer.config.model_type in ("bert", "roberta"):
            transformer.encoder.layer[-1].attention.output.register_forward_pre_hook(_keep_blanks)
        if int8:
            quantize_transformer(transformer)

    def train(self, mode: bool = True) -> Self:
        """Set the mode. A frozen encoder never uses dropout, so that its vectors can be cached."""
        super().train(mode)
        self.transformer.train(mode and not self.frozen)
        return self

    def forward(self, ids: Tensor, mask: Tensor, blank: Tensor) -> Tensor:
        """Map (batch, length) word pieces to the (batch, output_dim) vectors where `blank` is."""
        if not (self.frozen and ids.is_cpu):
            return self._encode(ids, mask, blank)
        # On a CPU, small passes over rows of similar length fit its cache and need little padding.
        lengths, order = mask.sum(dim=1).sort(descending=True)
        vectors, start = [], 0
        while start < len(order):
            length = int(lengths[start])
            rows = order[start : start + max(1, _PIECES_A_CPU_PASS // length)]
            if self.int8:  # Padding changes a state's last bits, which rounding would amplify.
                rows = rows[lengths[start : start + len(rows)] == length]
            vectors.append(self._encode(*(tensor[rows, :length] for tensor in (ids, mask, blank))))
            start += len(rows)
        return torch.cat(vectors)[order.argsort()]

    def _encode(self, ids: Tensor, mask: Tensor, blank: Tensor) -> Tensor:
        ids = ids.masked_fill(~mask, self.transformer.config.pad_token_id or 0)
        at_blank = torch.arange(len(ids), device=ids.device), blank.max(dim=1).indices
        return self.vectors_at(ids, mask, at_blank)

    def vectors_at(self, ids: Tensor, mask: Tensor, at_blank: tuple[Tensor, Tensor]) -> Tensor:
        """Encode a batch. `at_blank` holds the row and the position of each blank."""
        earlier = _BLANKS.set(at_blank)
        try:
            output = self.transformer(ids, attention_mask=mask.long(), output_hidden_states=True)
        finally:
            _BLANKS.reset(earlier)
        lower = [state[at_blank] for state in output.hidden_states[-self.output_layers : -1]]
        if self.normalize_layers:
            lower = [nn.functional.layer_norm(state, state.shape[1:]) for state in lower]
        top = output.last_hidden_state
        return torch.cat([*lower, top[:, 0] if top.size(1) == 1 else top[at_blank]], dim=1)


def _keep_blanks(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """Drop all positions but the blank after the last attention, since they cannot affect it.

    On a CPU, this makes the first epoch of `transformer` on `sample` 13% faster.
    """
    at_blank = _BLANKS.get()
    return inputs if at_blank is None else tuple(x[at_blank].unsqueeze(1) for x in inputs)


def top_layers(transformer: Any, count: int) -> list[nn.Module]:
    if count == 0:
        return []
    total = transformer.config.num_hidden_layers
    stacks = (m for m in transformer.modules() if isinstance(m, nn.ModuleList) and len(m) == total)
    layers = list(next(stacks, []))
    if not 0 < count <= len(layers):
        raise DanceError(f"trainable_layers must be from 0 to {len(layers)}, or null for all")
    return layers[-count:]
