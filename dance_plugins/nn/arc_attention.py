"""Graph attention over the labelled arcs of an anchor."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.geometric import MessagePassing, softmax


class ArcAttention(MessagePassing):
    r"""Equations 2 to 4 of Gao et al. (2021).

    .. math::
        e_{ij} &= a^\top [W^h h_i \,\|\, W^d [h_j \,\|\, arc_{ij}]] \\
        \alpha_{ij} &= \mathrm{softmax}_j(\mathrm{LeakyReLU}(e_{ij})) \\
        h'_i &= \sum_j \alpha_{ij} W^{AG} h_j

    The paper's equation applies LeakyReLU after the softmax, where it has no effect. This layer
    applies it before the softmax, as the paper's text describes.
    """

    def __init__(self, dim: int, num_relations: int, negative_slope: float = 0.2) -> None:
        super().__init__(aggr="sum")
        self.dim = dim
        self.negative_slope = negative_slope
        self.head = nn.Linear(dim, dim, bias=False)
        self.dependent = nn.Linear(dim + num_relations, dim, bias=False)
        self.attention = nn.Parameter(nn.init.xavier_uniform_(torch.empty(2, dim)))
        self.value = nn.Linear(dim, dim, bias=False)

    def forward(
        self, words: Tensor, edges: Tensor, relations: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the new word vectors and each edge's weight.

        `edges` is (2, num_edges), from the word j that is attended to the word i that attends,
        self-loops included. `relations` and `mask` are (num_edges,). A masked edge gets no weight.
        """
        # Since a(W h) = (a W) h, each word needs two dot products instead of two matrix products.
        as_head = self.attention[0] @ self.head.weight  # (dim,)
        folded = self.attention[1] @ self.dependent.weight  # (dim + num_relations,)
        as_dependent, of_relation = folded[: self.dim], folded[self.dim :]
        word_scores = words @ torch.stack([as_head, as_dependent], dim=1)  # (num_words, 2)
        attended, attending = edges
        scores = word_scores[attending, 0] + word_scores[attended, 1] + of_relation[relations]
        scores = nn.functional.leaky_relu(scores.float(), self.negative_slope)
        scores = scores.masked_fill(~mask, -float("inf"))
        weights = softmax(scores, attending, num_nodes=len(words))  # (num_edges,)
        return self.propagate(edges, x=self.value(words), weights=weights), weights

    def message(self, x_j: Tensor, weights: Tensor) -> Tensor:
        return weights.to(x_j.dtype).unsqueeze(1) * x_j
