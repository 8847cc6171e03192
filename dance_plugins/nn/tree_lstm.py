"""The child-sum Tree-LSTM, which processes one level of a whole batch of trees at a time."""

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

        # Terms that depend only on a word, which include the leaves' states, are computed once.
        leaf_sizes = [level.num_leaves for level in schedule.levels] + [schedule.num_lone_words]
        leaves = self._leaves(words.index_select(0, schedule.leaves))
        leaf_states, leaf_cells = (tensor.split(leaf_sizes) for tensor in leaves)
        states, cells = leaf_states[0], leaf_cells[0]
        if not schedule.levels:
            return states.index_select(0, schedule.roots)
        inner_words = words.index_select(0, schedule.inner)
        parent_counts = [level.num_parents for level in schedule.levels]
        child_counts = [len(level.parents) for level in schedule.levels]
        word_gates = self.word_gates(inner_words).split(parent_counts)
        forget_inputs = self.word_forget(inner_words).index_select(0, schedule.parents)
        word_forget = forget_inputs.split(child_counts)

        for index, level in enumerate(schedule.levels):
            gates = word_gates[index] + self.child_gates(self._summarize(states, level))
            input_gate, output_gate, update = gates.chunk(3, dim=1)
            kept = (word_forget[index] + self.child_forget(states)).sigmoid() * cells
            cells = input_gate.sigmoid() * update.contiguous().tanh()
            cells.index_add_(0, level.parents, kept)
            states = torch.cat([output_gate.sigmoid() * cells.tanh(), leaf_states[index + 1]])
            cells = torch.cat([cells, leaf_cells[index + 1]])
        return states.index_select(0, schedule.roots)

    def _summarize(self, children: Tensor, level: Level) -> Tensor:
        if self.child_attention is not None:
            return self.child_attention(children, level)
        sums = children.new_zeros(level.num_parents, children.size(1))
        return sums.index_add_(0, level.parents, children)

    def _leaves(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Compute the leaves' states and cells. One product per gate avoids copying slices."""
        parts = zip(self.word_gates.weight.chunk(3), self.word_gates.bias.chunk(3), strict=True)
        input_gate, output_gate, update = (nn.functional.linear(words, *part) for part in parts)
        cell = input_gate.sigmoid_() * update.tanh_()
        return output_gate.sigmoid_() * cell.tanh(), cell
