"""The child-sum Tree-LSTM, a whole batch at a time."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.child_attention import ChildAttention
from dance_plugins.nn.tree_levels import Level, schedule_trees


class ChildSumTreeLstm(nn.Module):
    r"""Tai et al. (2015), for a node j with children k:

    .. math::
        \tilde h_j &= \sum_k h_k \\
        i_j, o_j, u_j &= (\sigma, \sigma, \tanh)(W x_j + U \tilde h_j + b) \\
        f_{jk} &= \sigma(W^f x_j + U^f h_k + b^f) \\
        c_j &= i_j u_j + \sum_k f_{jk} c_k, \qquad h_j = o_j \tanh c_j

    With `attention`, `ChildAttention` takes the place of the first sum.
    """

    def __init__(self, input_dim: int, hidden_dim: int, attention: bool = False) -> None:
        super().__init__()
        self.word_gates = nn.Linear(input_dim, 3 * hidden_dim)
        self.word_forget = nn.Linear(input_dim, hidden_dim)
        self.child_gates = nn.Linear(hidden_dim, 3 * hidden_dim, bias=False)
        self.child_forget = nn.Linear(hidden_dim, hidden_dim, bias=False)
        self.child_attention = ChildAttention(hidden_dim) if attention else None

    def forward(self, words: Tensor, heads: Tensor, depths: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, length, input_dim) words to their roots' (batch, hidden_dim) states."""
        schedule = schedule_trees(heads, depths, mask)
        words = words.flatten(0, 1)

        # All that depends on a word alone is done once for the batch, and that is all of a leaf.
        leaf_sizes = [level.num_leaves for level in schedule.levels] + [schedule.num_lone_words]
        leaves = _cell(self.word_gates(words.index_select(0, schedule.leaves)))
        leaf_states, leaf_cells = (tensor.split(leaf_sizes) for tensor in leaves)
        inner_words = words.index_select(0, schedule.inner)
        inner_sizes = [level.num_parents for level in schedule.levels] or [0]
        gates = self.word_gates(inner_words).split(inner_sizes)
        forget = self.word_forget(inner_words).split(inner_sizes)

        states, cells = leaf_states[0], leaf_cells[0]
        for index, level in enumerate(schedule.levels):
            states, cells = self._step(level, gates[index], forget[index], states, cells)
            states = torch.cat([states, leaf_states[index + 1]])
            cells = torch.cat([cells, leaf_cells[index + 1]])
        return states.index_select(0, schedule.roots)

    def _step(
        self, level: Level, gates: Tensor, forget: Tensor, states: Tensor, cells: Tensor
    ) -> tuple[Tensor, Tensor]:
        """From the children's states and cells to their parents'."""
        attention = self.child_attention
        summary = _sum_children(states, level) if attention is None else attention(states, level)
        kept = torch.sigmoid(forget.index_select(0, level.parents) + self.child_forget(states))
        return _cell(gates + self.child_gates(summary), _sum_children(kept * cells, level))


def _sum_children(children: Tensor, level: Level) -> Tensor:
    sums = children.new_zeros(level.num_parents, children.size(1))
    return sums.index_add_(0, level.parents, children)


def _cell(gates: Tensor, remembered: Tensor | None = None) -> tuple[Tensor, Tensor]:
    input_gate, output_gate, update = gates.chunk(3, dim=1)
    cell = input_gate.sigmoid() * update.tanh()
    if remembered is not None:
        cell = cell + remembered
    return output_gate.sigmoid() * cell.tanh(), cell
