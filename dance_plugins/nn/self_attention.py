"""Self-attention within a set of vectors."""

from torch import Tensor, nn


class SelfAttention(nn.Module):
    r"""One head of scaled dot-product attention: :math:`\mathrm{softmax}(QK^\top/\sqrt{d})V`."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.project = nn.Linear(dim, 3 * dim, bias=False)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """Attend over (batch, length, dim) vectors. Each row needs an unmasked vector."""
        return self.attend(self.project(vectors), mask)

    @staticmethod
    def attend(projected: Tensor, mask: Tensor) -> Tensor:
        """Apply attention to projected vectors, for callers that project before padding."""
        queries, keys, values = projected.unsqueeze(1).chunk(3, dim=-1)
        attend = nn.functional.scaled_dot_product_attention
        return attend(queries, keys, values, attn_mask=mask[:, None, None, :]).squeeze(1)
