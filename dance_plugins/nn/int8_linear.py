"""A frozen linear layer that multiplies in 8-bit integers on the CPU."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

# Processors without VNNI add products in pairs, in 16 bits, which 8-bit weights would overflow.
_MAX_WEIGHT = 63
_MAX_INPUT = 127
_ZERO = 128
_SAMPLE_LENGTH = 48
# The gated input of this layer of ModernBERT's has too wide a range for 8 bits.
KEPT_IN_FLOATS = "mlp.Wo"
# A cast drops the fraction, so a half more rounds to the nearest.
_ROUNDING_ZERO = torch.tensor(_ZERO + 0.5)


class Int8Linear(nn.Module):
    """Stands in for `linear`, with the same parameters, and gives nearly its output.

    Each row of the input has a scale of its own, so its result does not depend on the batch, as
    it does with PyTorch's dynamic quantization. On a GPU, and on a CPU for which PyTorch has no
    integer kernel, this is the plain layer.

    Each input column is divided by its `input_scale`, and the weights are multiplied by it. That
    keeps the few very large columns of a transformer from using up the range.
    """

    def __init__(self, linear: nn.Linear, input_scale: Tensor | None = None) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.input_scale = input_scale
        self._packed: tuple[Tensor, Tensor] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        suits = inputs.is_cpu and inputs.dtype == torch.float32
        if not (suits and has_integer_kernel()):
            return nn.functional.linear(inputs, self.weight, self.bias)
        self._packed = self._packed or self._pack()
        rows = inputs.flatten(0, -2)
        if self.input_scale is not None:
            rows = rows / self.input_scale
        # Each pass over the rows costs, so none makes a copy that it can do without.
        largest = rows.amax(dim=1, keepdim=True).maximum(-rows.amin(dim=1, keepdim=True))
        scales = largest.clamp_min_(1e-12) / _MAX_INPUT
        integers = torch.addcdiv(_ROUNDING_ZERO, rows, scales).to(torch.uint8)
        outputs = _multiply(integers, *self._packed)
        if self.bias is None:
            outputs *= scales
        else:
            torch.addcmul(self.bias, outputs, scales, out=outputs)
        return outputs.view(*inputs.shape[:-1], -1)

    def integer_weights(self) -> tuple[Tensor, Tensor]:
        """The weights as 8-bit integers, and the scale of each output."""
        weight = self.weight.detach()
        if self.input_scale is not None:
            weight = weight * self.input_scale
        scales = weight.abs().amax(dim=1).clamp_min(1e-12) / _MAX_WEIGHT
        return (weight / scales.unsqueeze(1)).round().to(torch.int8), scales

    def _pack(self) -> tuple[Tensor, Tensor]:
        integers, scales = self.integer_weights()
        return torch.ops.onednn.qlinear_prepack(integers, None), scales


def use_int8(model: nn.Module, sample: Tensor) -> None:
    """Replace the linear layers of a frozen `model`. Its run on `sample` sets the input scales."""
    scales: dict[nn.Module, Tensor | None] = {}

    def measure(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        sizes = inputs[0].flatten(0, -2).square().mean(dim=0).sqrt()
        # The wide layer's columns are sparse, so one sample says little about them.
        wide = len(sizes) > layer.get_parameter("weight").size(0)
        scales[layer] = None if wide else (sizes / sizes.median()).clamp_min(1).sqrt()

    linears = {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and not name.endswith(KEPT_IN_FLOATS)
    }
    hooks = [linear.register_forward_pre_hook(measure) for linear in linears.values()]
    with torch.no_grad():
        model(sample)
    for hook in hooks:
        hook.remove()
    for name, linear in linears.items():
        model.set_submodule(name, Int8Linear(linear, scales.get(linear)))


def quantize_transformer(transformer: Any) -> None:
    # The same few columns are large whatever the text, so any word pieces will show them.
    length = min(_SAMPLE_LENGTH, transformer.config.max_position_embeddings // 2)
    use_int8(transformer, torch.arange(length).unsqueeze(0))


def precision(int8: bool, device: torch.device) -> str:
    """What a frozen transformer really computes in, which `int8` only asks for."""
    if torch.is_autocast_enabled(device.type):
        return str(torch.get_autocast_dtype(device.type)).removeprefix("torch.")
    return "int8" if int8 and device.type == "cpu" and has_integer_kernel() else "float"


def _multiply(rows: Tensor, packed: Tensor, scales: Tensor) -> Tensor:
    zeros = torch.zeros(len(scales), dtype=torch.long)
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, _ZERO, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


@cache
def has_integer_kernel() -> bool:
    """Whether this build of PyTorch has the kernel, and it is exact at the ends of the range."""
    try:
        weights = torch.full((16, 64), _MAX_WEIGHT, dtype=torch.int8)
        rows = torch.full((2, 64), _ZERO + _MAX_INPUT, dtype=torch.uint8)
        product = _multiply(rows, torch.ops.onednn.qlinear_prepack(weights, None), torch.ones(16))
    except (AttributeError, RuntimeError):
        return False
    return bool((product == 64 * _MAX_WEIGHT * _MAX_INPUT).all())
