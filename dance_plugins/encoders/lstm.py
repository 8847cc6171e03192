"""AllenNLP's LSTM, faster on the CPU."""

from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from overrides import overrides
from torch import BoolTensor, Tensor

from dance_plugins.nn.grouped_lstm import grouped_bilstm


@Seq2SeqEncoder.register("fused_lstm")
class FusedLstm(LstmSeq2SeqEncoder):
    """It has the arguments, the weights and the output of `lstm`."""

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: BoolTensor, hidden_state: Any = None) -> Tensor:
        lstm: Any = self._module
        is_plain = lstm.num_layers == 1 and lstm.bidirectional and not self.stateful
        is_fused = inputs.is_cpu and not torch.is_autocast_enabled("cpu")
        if is_fused and is_plain and mask is not None and hidden_state is None:
            return grouped_bilstm(lstm, inputs, mask)
        return super().forward(inputs, mask, hidden_state)
