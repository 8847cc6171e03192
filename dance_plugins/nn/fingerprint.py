"""A guard for pretrained weights that an archive refers to and does not hold."""

import hashlib
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from dance_plugins.errors import DanceError


class Fingerprint(nn.Module):
    """Is saved in place of `tensors`, and refuses to load if they have changed since."""

    digest: Tensor

    def __init__(self, tensors: Iterable[Tensor], name: str) -> None:
        super().__init__()
        self.name = name
        sha256 = hashlib.sha256()
        for tensor in tensors:
            sha256.update(tensor.detach().contiguous().numpy().data)
        self.register_buffer("digest", torch.tensor(list(sha256.digest()), dtype=torch.uint8))
        self.register_load_state_dict_pre_hook(_compare)


def _compare(module: Fingerprint, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    saved = state.get(prefix + "digest")
    if saved is not None and not torch.equal(saved.cpu(), module.digest.cpu()):
        raise DanceError(
            f"the weights of {module.name} are not those that this model was trained with; "
            "install the release that was used then, or train again"
        )
