"""A guard for pretrained weights that an archive refers to and does not hold."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from dance_plugins.errors import DanceError


class Fingerprint(nn.Module):
    """Is saved in place of `tensors`, and refuses to load if they have changed since.

    Named tensors count in the order of their names, since a library may reorder its parameters.
    """

    digest: Tensor

    def __init__(self, tensors: Sequence[Tensor] | Mapping[str, Tensor], name: str) -> None:
        super().__init__()
        self.name = name
        if isinstance(tensors, Mapping):
            # Version 1 of the archive took them as they came.
            self.as_given = list(tensors.values())
            tensors = [tensors[key] for key in sorted(tensors)]
        else:
            self.as_given = list(tensors)
        self.sha256 = _digest(tensors)
        self.register_buffer("digest", torch.tensor(list(self.sha256), dtype=torch.uint8))
        self.register_load_state_dict_pre_hook(_compare)


def _digest(tensors: Sequence[Tensor]) -> bytes:
    sha256 = hashlib.sha256()
    for tensor in tensors:
        sha256.update(tensor.detach().cpu().contiguous().numpy().data)
    return sha256.digest()


def _compare(module: Fingerprint, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    saved = bytes(state.get(prefix + "digest", module.digest).tolist())
    if saved != module.sha256 and saved != _digest(module.as_given):
        raise DanceError(
            f"the weights of {module.name} are not those that this model was trained with; "
            "install the release that was used then, or train again"
        )
