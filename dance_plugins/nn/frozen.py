"""Excludes frozen pretrained weights from checkpoints, since the pretrained model has them."""

from functools import partial
from typing import Any

from torch import Tensor, nn


def leave_out_frozen(module: nn.Module) -> None:
    """Exclude the currently frozen parameters from the module's state dict."""
    named = module.named_parameters(remove_duplicate=False)
    names = [name for name, parameter in named if not parameter.requires_grad]
    module.register_state_dict_post_hook(partial(_drop, names))
    module.register_load_state_dict_pre_hook(partial(_restore, names))


def _drop(names: list[str], _: nn.Module, state: dict[str, Tensor], prefix: str, *__: Any) -> None:
    for name in names:
        del state[prefix + name]


def _restore(
    names: list[str], module: nn.Module, state: dict[str, Tensor], prefix: str, *_: Any
) -> None:
    for name in names:
        state[prefix + name] = module.get_parameter(name)
