"""AllenNLP's LSTM, faster on the CPU and free of waits on a GPU."""

from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from overrides import overrides
from torch import BoolTensor, Tensor

from dance_plugins.nn.grouped_lstm import grouped_bilstm, padded_bilstm


@Seq2SeqEncoder.register("fused_lstm")
class FusedLstm(LstmSeq2SeqEncoder):
    """It has the arguments, the weights and the output of `lstm`."""

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: BoolTensor, hidden_state: Any = None) -> Tensor:
        lstm: Any = self._module
        is_plain = lstm.num_layers == 1 and lstm.bidirectional and not self.stateful
        if is_plain and mask is not None and hidden_state is None:
            if not inputs.is_cpu:
                return padded_bilstm(lstm, inputs, mask)
            if not torch.is_autocast_enabled("cpu"):
                return grouped_bilstm(lstm, inputs, mask)
        return super().forward(inputs, mask, hidden_state)
