"""Tables of which a batch touches few rows."""

import torch
from torch import Tensor, nn


class RowTable(nn.Parameter):
    """A parameter whose gradient is sparse, if the optimizer says that it can take one."""

    sparse_gradient = False

    def rows(self, ids: Tensor) -> Tensor:
        """Row 0 is padding."""
        if self.is_cpu:
            return nn.functional.embedding(ids, self, padding_idx=0, sparse=self.sparse_gradient)
        # With `padding_idx`, the backward pass would wait for the device to count the padding.
        rows = nn.functional.embedding(ids, self, sparse=self.sparse_gradient)
        return rows * (ids != 0).unsqueeze(-1)


def can_share_sparse_gradients() -> bool:
    """NCCL, which joins several GPUs, cannot add them up."""
    distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
    return not distributed or torch.distributed.get_backend() != "nccl"
