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
    """AllenNLP's CNN, with zero vectors after a clause that is shorter than the widest filter.

    Without them it fails on a batch of short clauses, and gives such a clause no features.
    """

    @overrides(check_signature=False)
    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        width = max(self._ngram_filter_sizes)
        missing = max(width - tokens.size(1), 0)
        tokens, mask = pad(tokens * mask.unsqueeze(2), (0, 0, 0, missing)), pad(mask, (0, missing))
        within_width = torch.arange(mask.size(1), device=mask.device) < width
        return super().forward(tokens, cast(torch.BoolTensor, mask | within_width))
