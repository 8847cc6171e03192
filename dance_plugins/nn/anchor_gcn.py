"""DAnCE's layers above the BiLSTM."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from dance_plugins.nn.arc_attention import ArcAttention
from dance_plugins.nn.pooling import masked_max
from dance_plugins.nn.subject_anchor_conv import SubjectAnchorConv


class AnchorGraphs(NamedTuple):
    """A batch of dependency-anchor graphs. Each tensor is (batch, length)."""

    subject: Tensor
    """True at the subject's head word, if there is one."""
    anchor: Tensor
    """True at the words of the anchor."""
    heads: Tensor
    """The position of each word's head; its own if it has none inside the anchor."""
    relations: Tensor
    """The id of each word's relation to its head. 0 is kept for self-loops."""


class ArcWeights(NamedTuple):
    """Attention by edge: in clause `clauses[e]`, word `attending[e]` looks at `attended[e]`."""

    clauses: Tensor
    attending: Tensor
    attended: Tensor
    weights: Tensor


class AnchorGcn(nn.Module):
    """Section 4.2 of Gao et al. (2021): pool the anchor, then convolve it with the subject.

    With `num_relations` the anchor is a graph (GA), and without it a flat bag of words (FA).
    `directed=False` and `convolve=False` are the paper's ablations -DIR and -GCN.
    """

    def __init__(
        self, dim: int, num_relations: int | None, directed: bool = True, convolve: bool = True
    ) -> None:
        super().__init__()
        self.directed = directed
        self.arc_attention = None if num_relations is None else ArcAttention(dim, num_relations)
        self.convolution = SubjectAnchorConv(dim) if convolve else None

    def forward(self, words: Tensor, graphs: AnchorGraphs) -> tuple[Tensor, ArcWeights | None]:
        """Map (batch, length, dim) words to (batch, dim) clauses."""
        anchor_words, arc_weights = words, None
        if self.arc_attention is not None:
            anchor_words, arc_weights = self._attend(self.arc_attention, words, graphs)
        anchors = masked_max(anchor_words, graphs.anchor)  # Equation 5.
        if self.convolution is None:
            return anchors, arc_weights
        has_subject, position = graphs.subject.max(dim=1)
        subjects = words[torch.arange(len(words), device=words.device), position]
        return self.convolution(subjects, anchors, has_subject), arc_weights

    def _attend(
        self, attention: ArcAttention, words: Tensor, graphs: AnchorGraphs
    ) -> tuple[Tensor, ArcWeights]:
        """Run attention on the anchors' words alone, as one graph for the whole batch."""
        batch_size, length, dim = words.shape
        clause, position = graphs.anchor.nonzero(as_tuple=True)  # (num_nodes,)
        node_at = graphs.anchor.flatten().cumsum(0).view_as(graphs.anchor) - 1
        nodes = torch.arange(len(clause), device=words.device)
        heads = node_at[clause, graphs.heads[clause, position]]
        dependents = (heads != nodes).nonzero().squeeze(1)
        arcs = torch.stack([dependents, heads[dependents]])
        labels = graphs.relations[clause, position][dependents]
        if not self.directed:
            arcs, labels = torch.cat([arcs, arcs.flip(0)], dim=1), labels.repeat(2)
        edges = torch.cat([nodes.expand(2, -1), arcs], dim=1)
        labels = torch.cat([torch.zeros_like(nodes), labels])

        rows = clause * length + position
        attended, weights = attention(words.flatten(0, 1).index_select(0, rows), edges, labels)
        padded = attended.new_zeros(batch_size * length, dim).index_copy_(0, rows, attended)
        arc_weights = ArcWeights(clause[edges[1]], position[edges[1]], position[edges[0]], weights)
        return padded.view(batch_size, length, dim), arc_weights
