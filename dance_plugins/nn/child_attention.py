"""Attention among the children of a tree's nodes."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.geometric import to_dense_batch
from dance_plugins.nn.self_attention import SelfAttention
from dance_plugins.nn.tree_levels import Level


class ChildAttention(nn.Module):
    r"""Replaces a Tree-LSTM's sum of child states with attention, following Ahmed et al. (2019).

    .. math:: \tilde h_j = \tanh\big(W \sum_{k \in C(j)} \mathrm{SelfAttention}(h_{C(j)})_k + b\big)
    """

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.attention = SelfAttention(dim)
        self.output = nn.Linear(dim, dim)

    def forward(self, children: Tensor, level: Level) -> Tensor:
        """Map (num_children, dim) child states to (num_parents, dim) summaries."""
        parents, order = level.parents.sort(stable=True)
        siblings, mask = to_dense_batch(  # (num_parents, max_children, 3 * dim)
            self.attention.project(children.index_select(0, order)),
            parents,
            batch_size=level.num_parents,
            max_num_nodes=level.max_children,
        )
        attended = self.attention.attend(siblings, mask)
        return torch.tanh(self.output((attended * mask.unsqueeze(2)).sum(dim=1)))
