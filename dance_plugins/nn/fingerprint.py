"""A checksum for pretrained weights that an archive depends on but does not contain."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from dance_plugins.errors import DanceError


class Fingerprint(nn.Module):
    """Saves a hash instead of `tensors`, and raises an error on loading if the hash differs.

    Named tensors are hashed in order of name, because a library may reorder its parameters.
    """

    digest: Tensor

    def __init__(self, tensors: Sequence[Tensor] | Mapping[str, Tensor], name: str) -> None:
        super().__init__()
        self.name = name
        if isinstance(tensors, Mapping):
            # Archives of format version 1 hash the tensors in their original order.
            self._unsorted_tensors = list(tensors.values())
            tensors = [tensors[key] for key in sorted(tensors)]
        else:
            self._unsorted_tensors = list(tensors)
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
    if saved != module.sha256 and saved != _digest(module._unsorted_tensors):
        raise DanceError(
            f"the weights of {module.name} are not those that this model was trained with; "
            "install the release that was used then, or train again"
        )
