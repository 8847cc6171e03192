"""Embedding tables of which each batch uses only a few rows."""

import torch
from torch import Tensor, nn


class RowTable(nn.Parameter):
    """An embedding table that has a sparse gradient if the optimizer sets `sparse_gradient`."""

    sparse_gradient = False

    def rows(self, ids: Tensor) -> Tensor:
        """Look up the rows for `ids`. Row 0 is padding."""
        if self.is_cpu:
            return nn.functional.embedding(ids, self, padding_idx=0, sparse=self.sparse_gradient)
        # With `padding_idx`, the backward pass would synchronize with the GPU to count the padding.
        rows = nn.functional.embedding(ids, self, sparse=self.sparse_gradient)
        return rows * (ids != 0).unsqueeze(-1)


def can_share_sparse_gradients() -> bool:
    """Return false under NCCL, the multi-GPU backend, which cannot sum sparse gradients."""
    distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
    return not distributed or torch.distributed.get_backend() != "nccl"
