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
    """The position of each word's head, or the word's own if its head is outside the anchor."""
    relations: Tensor
    """The id of each word's relation to its head. 0 is reserved for self-loops."""


class ArcWeights(NamedTuple):
    """The attention weight of each edge of a batch, whose words are numbered consecutively."""

    edges: Tensor
    """(2, num_edges): the word that is attended to, and the word that attends."""
    weights: Tensor
    mask: Tensor
    """True at the edges that belong to an anchor."""
    length: int
    """The padded length of the clauses."""

    def to_list(self) -> list[tuple[int, int, int, float]]:
        """Return the clause, the attending word, the attended word and the weight of each edge."""
        edges = zip(
            *self.edges[:, self.mask].tolist(), self.weights[self.mask].tolist(), strict=True
        )
        return [(*divmod(i, self.length), j % self.length, weight) for j, i, weight in edges]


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
        """Run attention on one graph for the whole batch, with a node for every position.

        Each node has a self-loop and an arc to its head, and those outside the anchor are masked.
        No shape depends on the data, so the CPU never has to synchronize with a GPU.
        """
        batch_size, length, dim = words.shape
        nodes = torch.arange(batch_size * length, device=words.device)
        heads = (graphs.heads + nodes[::length].unsqueeze(1)).flatten()
        in_anchor, relations = graphs.anchor.flatten(), graphs.relations.flatten()
        arcs, is_arc = torch.stack([nodes, heads]), in_anchor & (heads != nodes)
        if not self.directed:
            arcs = torch.cat([arcs, arcs.flip(0)], dim=1)
            relations, is_arc = relations.repeat(2), is_arc.repeat(2)
        edges = torch.cat([nodes.expand(2, -1), arcs], dim=1)
        relations = torch.cat([torch.zeros_like(nodes), relations])
        # Every node keeps its self-loop, so that no softmax is empty.
        mask = torch.cat([torch.ones_like(in_anchor), is_arc])
        attended, weights = attention(words.flatten(0, 1), edges, relations, mask)
        arc_weights = ArcWeights(edges, weights, torch.cat([in_anchor, is_arc]), length)
        return attended.view(batch_size, length, dim), arc_weights
