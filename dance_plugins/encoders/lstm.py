"""A version of AllenNLP's LSTM that is faster on a CPU and avoids synchronization on a GPU."""

from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from overrides import overrides
from torch import BoolTensor, Tensor

from dance_plugins.nn.grouped_lstm import grouped_bilstm, padded_bilstm


@Seq2SeqEncoder.register("fused_lstm")
class FusedLstm(LstmSeq2SeqEncoder):
    """An LSTM that runs without packed sequences if it is bidirectional and has one layer.

    It has the same arguments, weights and output as AllenNLP's `LstmSeq2SeqEncoder` ("lstm").

    Registered as a `Seq2SeqEncoder` with the name "fused_lstm".
    """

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
