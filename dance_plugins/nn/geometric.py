"""Imports the parts of PyTorch Geometric that DAnCE uses.

On import, PyTorch Geometric compiles a few functions with `torch.jit.script`, which PyTorch has
deprecated and removes in 2.16. This module skips the compilation, because the functions work
equally well without it.
"""

import torch

_script = getattr(torch.jit, "script", None)
torch.jit.script = lambda function: function  # type: ignore[assignment]
try:
    from torch_geometric.nn import GCNConv, MessagePassing
    from torch_geometric.utils import softmax, to_dense_batch
finally:
    if _script is not None:
        torch.jit.script = _script

__all__ = ["GCNConv", "MessagePassing", "softmax", "to_dense_batch"]
