"""A linear model over binary features of two sets of terms."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.key_lookup import find_keys
from dance_plugins.nn.row_lookup import can_share_sparse_gradients

NO_TERM = 0


class SparsePairScorer(nn.Module):
    """Scores features (a, b), meaning that the first side has term a and the second has term b.

    `features` has the shape (num_features, 2). A feature with `NO_TERM` in one position depends
    only on the other side. The features are computed per batch and the gradient is sparse, so
    memory use grows with the number of retained features, not with the number of observed ones.
    """

    keys: Tensor
    rows: Tensor

    def __init__(self, features: Tensor, num_terms: int, num_labels: int) -> None:
        super().__init__()
        self.num_terms = num_terms
        self.crosses = bool((features != NO_TERM).all(dim=1).any())
        keys, rows = (features[:, 0] * num_terms + features[:, 1]).sort()
        self.register_buffer("keys", keys, persistent=False)
        self.register_buffer("rows", rows, persistent=False)
        # Distributed training detects sparse gradients by module, so a bare parameter would not
        # work.
        zeros = torch.zeros(len(features), num_labels)
        sparse = can_share_sparse_gradients()
        self.weights = nn.Embedding.from_pretrained(zeros, freeze=False, sparse=sparse)
        self.bias = nn.Parameter(torch.zeros(num_labels))

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """Map (batch, length) distinct term ids, padded with `NO_TERM`, to (batch, num_labels)."""
        first_pairs, first_terms = _unpad(first)
        second_pairs, second_terms = _unpad(second)
        pairs, keys = [first_pairs, second_pairs], [first_terms * self.num_terms, second_terms]
        if self.crosses:
            partners = second[first_pairs]  # (first terms in the batch, length)
            term, partner = _unpad(partners)
            pairs.append(first_pairs[term])
            keys.append(first_terms[term] * self.num_terms + partner)
        features, known = find_keys(self.keys, torch.cat(keys))
        weights = self.weights(self.rows[features[known]])
        return self.bias.expand(len(first), -1).index_add(0, torch.cat(pairs)[known], weights)


def _unpad(terms: Tensor) -> tuple[Tensor, Tensor]:
    rows, columns = (terms != NO_TERM).nonzero(as_tuple=True)
    return rows, terms[rows, columns]
