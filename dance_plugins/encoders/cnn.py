"""The convolutional baseline."""

from typing import cast

import torch
from allennlp.modules import Seq2VecEncoder
from allennlp.modules.seq2vec_encoders import CnnEncoder
from overrides import overrides
from torch import Tensor
from torch.nn.functional import pad


@Seq2VecEncoder.register("clause_cnn")
class ClauseCnnEncoder(CnnEncoder):
    """A CNN encoder that pads clauses shorter than the widest filter with zero vectors.

    It takes the arguments of AllenNLP's `CnnEncoder`. Without the padding, that class fails on a
    batch of short clauses, and computes no features for a short clause.

    Registered as a `Seq2VecEncoder` with the name "clause_cnn".
    """

    @overrides(check_signature=False)
    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        width = max(self._ngram_filter_sizes)
        missing = max(width - tokens.size(1), 0)
        tokens, mask = pad(tokens * mask.unsqueeze(2), (0, 0, 0, missing)), pad(mask, (0, missing))
        within_width = torch.arange(mask.size(1), device=mask.device) < width
        return super().forward(tokens, cast(torch.BoolTensor, mask | within_width))
