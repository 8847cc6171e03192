"""An Adam optimizer that updates only the embedding rows of the words in the batch."""

from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.training.optimizers import Optimizer, make_parameter_groups
from torch import Tensor, nn
from torch.optim.adam import adam

from dance_plugins.nn.row_lookup import RowTable


@Optimizer.register("lazy_adam")
class LazyAdam(Optimizer, torch.optim.Adam):
    """PyTorch's fused Adam, with sparse updates for trainable word vectors.

    The offsets and moment estimates of words that are not in the batch stay unchanged. With
    `amsgrad` or in distributed training, the optimizer updates all rows.

    Registered as an `Optimizer` with the name "lazy_adam".

    # Parameters

    model_parameters : `list[tuple[str, nn.Parameter]]`
        The model's named parameters. AllenNLP supplies them.
    parameter_groups : `list[tuple[list[str], dict[str, Any]]]`, optional (default = `None`)
        Groups of parameters with their own options. Each group is a list of regular expressions for
        parameter names and a dictionary of options.
    lr : `float`, optional (default = `0.001`)
        The learning rate.
    betas : `tuple[float, float]`, optional (default = `(0.9, 0.999)`)
        The decay rates for the running averages of the gradient and of its square.
    eps : `float`, optional (default = `1e-08`)
        A term added to the denominator for numerical stability.
    weight_decay : `float`, optional (default = `0.0`)
        The strength of the L2 penalty.
    amsgrad : `bool`, optional (default = `False`)
        If true, the optimizer uses the AMSGrad variant of Adam.
    """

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
        # With mixed precision, the scaler must also unscale and check the sparse gradients.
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
