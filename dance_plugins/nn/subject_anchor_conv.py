"""Graph convolution over a clause's subject and anchor nodes."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.geometric import GCNConv


class SubjectAnchorConv(nn.Module):
    r"""Equations 6 and 7 of Gao et al. (2021): one convolution, then the mean of the nodes.

    .. math:: h'_i = \mathrm{ReLU}\big(\sum_{j \in N(i)} W h_j + b\big)

    The edge points from the anchor to the subject, and each node has a self-loop. A clause with
    no subject is represented by its anchor alone.
    """

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.convolution = GCNConv(dim, dim, normalize=False, add_self_loops=False)

    def forward(self, subjects: Tensor, anchors: Tensor, has_subject: Tensor) -> Tensor:
        """Map (batch, dim) subjects and anchors to (batch, dim) clauses."""
        nodes = torch.arange(2 * len(anchors), device=anchors.device)
        edges = torch.cat([nodes.expand(2, -1), nodes.view(2, -1)], dim=1)
        convolved = self.convolution(torch.cat([anchors, subjects]), edges).relu()
        anchors, subjects = convolved.chunk(2)
        return torch.where(has_subject.unsqueeze(1), (anchors + subjects) / 2, anchors)
