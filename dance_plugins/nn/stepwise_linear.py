"""A recurrent product whose weight gradient is formed once, not at each step."""

from typing import Any

import torch
from torch import Tensor


class StepwiseLinear:
    """Computes `offsets[rows of the step] + inputs @ weight.T`, for one step after another.

    Autograd would form and add up a full weight gradient at each step, which for the few rows of
    a tree's deep levels costs more than the products. Here the gradient of `offsets`, which is
    that of all steps' outputs, meets all steps' inputs in one product.
    """

    def __init__(self, weight: Tensor, offsets: Tensor, step_sizes: list[int]) -> None:
        self._inputs: list[Tensor] = []
        self._weight = weight.detach().T
        self._offsets = _WeightGradient.apply(offsets, weight, self._inputs).split(step_sizes)

    def __call__(self, inputs: Tensor) -> Tensor:
        offsets = self._offsets[len(self._inputs)]
        self._inputs.append(inputs.detach())
        return torch.addmm(offsets, inputs, self._weight)


class _WeightGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, offsets: Tensor, weight: Tensor, inputs: list[Tensor]) -> Tensor:
        ctx.inputs = inputs  # Filled by the steps, before the backward pass.
        return offsets.view_as(offsets)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        return gradient, gradient.T @ torch.cat(ctx.inputs).to(gradient.dtype), None
