"""The three steps of decomposable attention: attend, compare and aggregate."""

import torch
from torch import Tensor, nn

from dance_plugins.nn.dropout import Dropout


def normalized_layer(input_dim: int, hidden_dim: int, dropout: float) -> nn.Module:
    """Return a hidden layer with layer normalization, as each of the three networks uses."""
    return nn.Sequential(
        Dropout(dropout), nn.Linear(input_dim, hidden_dim), nn.LayerNorm(hidden_dim), nn.ReLU()
    )


class DecomposableAttention(nn.Module):
    r"""Parikh et al. (2016), as section 4.1 of Malmi et al. (2018) uses it.

    .. math::
        e_{ij} &= F(a_i)^\top F(b_j), \qquad \beta_i = \sum_j \mathrm{softmax}_j(e_{ij}) b_j \\
        v_a &= \sum_i G([a_i, \beta_i]), \qquad y = H([v_a, v_b])

    Each side gets one learned NULL word in front, for words that align with nothing. Padding is
    masked, so it changes nothing. `dropouts` are those of F, G and H.
    """

    def __init__(
        self, input_dim: int, hidden_dim: int, dropouts: tuple[float, float, float] = (0, 0, 0)
    ) -> None:
        super().__init__()
        self.null = nn.Parameter(0.1 * torch.randn(input_dim))
        self.attend = normalized_layer(input_dim, hidden_dim, dropouts[0])
        self.compare = normalized_layer(2 * input_dim, hidden_dim, dropouts[1])
        self.aggregate = normalized_layer(2 * hidden_dim, hidden_dim, dropouts[2])
        # At the usual gain of 1, the scores are so large that every softmax starts saturated.
        nn.init.constant_(self.attend.get_parameter("2.weight"), hidden_dim**-0.25)

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return (batch, hidden_dim) features and the (batch, 1 + length, 1 + length) alignment.

        `words` is (2 * batch, length, input_dim): all first sides, then all second sides. A row of
        the alignment is a word of the first side, sums to 1, and has NULL at position 0.
        """
        words = torch.cat([self.null.to(words.dtype).expand(len(words), 1, -1), words], dim=1)
        mask = nn.functional.pad(mask, (1, 0), value=True)
        rows = mask.flatten().nonzero().squeeze(1)  # F and G run on real words only.
        real_words = words.flatten(0, 1).index_select(0, rows)

        first_keys, second_keys = _pad(self.attend(real_words), rows, mask).chunk(2)
        scores = first_keys @ second_keys.transpose(1, 2)
        scores = torch.cat([scores, scores.transpose(1, 2)])  # (2 * batch, own word, other word)
        other_mask, other_words = _other_side(mask), _other_side(words)
        alignment = scores.masked_fill(~other_mask.unsqueeze(1), -float("inf")).softmax(dim=2)
        aligned = (alignment @ other_words).flatten(0, 1).index_select(0, rows)

        compared = self.compare(torch.cat([real_words, aligned], dim=1))
        sums = _pad(compared, rows, mask).sum(dim=1)
        return self.aggregate(torch.cat(sums.chunk(2), dim=1)), alignment.chunk(2)[0]


def _other_side(sides: Tensor) -> Tensor:
    """Swap the halves of a batch, so that each row holds the other side of its pair."""
    return sides.roll(len(sides) // 2, 0)


def _pad(vectors: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
    padded = vectors.new_zeros(mask.numel(), vectors.size(1)).index_copy_(0, rows, vectors)
    return padded.view(*mask.shape, -1)
