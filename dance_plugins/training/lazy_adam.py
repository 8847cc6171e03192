"""Adam that updates only the rows of the words in the batch."""

from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.training.optimizers import Optimizer, make_parameter_groups
from torch import Tensor, nn
from torch.optim.adam import adam

from dance_plugins.nn.row_lookup import RowTable


@Optimizer.register("lazy_adam")
class LazyAdam(Optimizer, torch.optim.Adam):
    """PyTorch's fused Adam. A word that is not in the batch keeps its offset and its moments."""

    def __init__(
        self,
        model_parameters: list[tuple[str, nn.Parameter]],
        parameter_groups: list[tuple[list[str], dict[str, Any]]] | None = None,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(groups, lr, betas, eps, weight_decay, amsgrad, fused=True)
        # With mixed precision, the scaler must unscale and check the gradients of the rows too.
        self._step_supports_amp_scaling = False
        for _, parameter in model_parameters:
            if isinstance(parameter, RowTable):
                parameter.sparse_gradient = not (amsgrad or is_distributed())

    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None and table.grad.is_sparse:
                    self._step_rows(table, table.grad.coalesce(), group)
                    table.grad = None
        return super().step(closure)

    @torch.no_grad()
    def _step_rows(self, table: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        if not (state := self.state[table]):
            state["step"] = table.new_zeros(())
            state["exp_avg"], state["exp_avg_sq"] = torch.zeros_like(table), torch.zeros_like(table)
        rows, wholes = gradient.indices()[0], (table, state["exp_avg"], state["exp_avg_sq"])
        values, means, squares = parts = [whole.index_select(0, rows) for whole in wholes]
        adam(
            [values],
            [gradient.values()],
            [means],
            [squares],
            [],
            [state["step"]],
            fused=True,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            **{name: group[name] for name in ("lr", "eps", "weight_decay", "amsgrad", "maximize")},
        )
        for whole, part in zip(wholes, parts, strict=True):
            whole.index_copy_(0, rows, part)
