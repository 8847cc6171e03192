"""The sequential baseline."""

from allennlp.modules import Seq2SeqEncoder, Seq2VecEncoder
from overrides import overrides
from torch import Tensor

from dance_plugins.nn.pooling import masked_max
from dance_plugins.nn.self_attention import SelfAttention


@Seq2VecEncoder.register("dissent")
class DisSentEncoder(Seq2VecEncoder):
    """Encodes a clause with a contextualizer, residual self-attention and max pooling.

    This is the DisSent baseline as Gao et al. (2021) describe it.

    Registered as a `Seq2VecEncoder` with the name "dissent".

    # Parameters

    contextualizer : `Seq2SeqEncoder`
        Computes contextual word vectors. The paper uses a BiLSTM.
    attention : `bool`, optional (default = `True`)
        If false, the encoder skips self-attention, which leaves a plain BiLSTM with max pooling.
    """

    def __init__(self, contextualizer: Seq2SeqEncoder, attention: bool = True) -> None:
        super().__init__()
        self.contextualizer = contextualizer
        self.attention = SelfAttention(contextualizer.get_output_dim()) if attention else None

    @overrides
    def get_input_dim(self) -> int:
        return self.contextualizer.get_input_dim()

    @overrides
    def get_output_dim(self) -> int:
        return self.contextualizer.get_output_dim()

    @overrides(check_signature=False)
    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        words = self.contextualizer(tokens, mask)
        if self.attention is not None:
            words = words + self.attention(words, mask)
        return masked_max(words, mask)
