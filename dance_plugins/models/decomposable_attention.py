"""The model of Malmi et al. (2018)."""

from typing import Any

from allennlp.data import Instance, TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from overrides import overrides
from torch import Tensor, nn

from dance_plugins.data.fields import text_of
from dance_plugins.models.stacking import stack_sides
from dance_plugins.models.word_model import WordModel
from dance_plugins.nn.decomposable_attention import DecomposableAttention

_NULL = "<NULL>"


# The name "decomposable_attention" is taken by allennlp-models, which loads if it is installed.
@Model.register("connective_decomposable_attention")
class DecomposableAttentionModel(WordModel):
    """Predicts the connective with decomposable attention (Malmi et al., 2018).

    The model aligns the words of the two sides (attend), compares each word with its aligned words
    (compare), and combines the results (aggregate). It also takes the arguments of
    `ConnectiveModel`.

    Registered as a `Model` with the name "connective_decomposable_attention".

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, whose namespace "labels" holds the connectives. AllenNLP supplies it.
    text_field_embedder : `TextFieldEmbedder`
        Maps the tokens of both clauses to word vectors.
    hidden_dim : `int`, optional (default = `200`)
        The hidden size of each of the three networks.
    attend_dropout : `float`, optional (default = `0.0`)
        The dropout probability for the input of the attend network, F.
    compare_dropout : `float`, optional (default = `0.0`)
        The dropout probability for the input of the compare network, G.
    aggregate_dropout : `float`, optional (default = `0.0`)
        The dropout probability for the input of the aggregate network, H.
    """

    classifier = ("attention.aggregate", "projection")

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        hidden_dim: int = 200,
        attend_dropout: float = 0.0,
        compare_dropout: float = 0.0,
        aggregate_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, text_field_embedder, **kwargs)
        self.attention = DecomposableAttention(
            text_field_embedder.get_output_dim(),
            hidden_dim,
            (attend_dropout, compare_dropout, aggregate_dropout),
        )
        self.projection = nn.Linear(hidden_dim, len(self.labels))

    @overrides(check_signature=False)
    def forward(
        self,
        first: TextFieldTensors,
        second: TextFieldTensors,
        label: Tensor | None = None,
        label_share: Tensor | None = None,
        soft_targets: Tensor | None = None,
        **_: Any,
    ) -> dict[str, Any]:
        words, mask = self.embed(stack_sides(first, second), label is not None)
        features, alignment = self.attention(words, mask)
        output = self._output(self.projection(features), label, label_share, soft_targets)
        return {**output, "alignment": alignment.detach().float()}

    @overrides
    def explain(self, instance: Instance, output: dict[str, Any]) -> dict[str, Any] | None:
        first, second = (
            [_NULL, *(token.text for token in text_of(instance, side))]
            for side in ("first", "second")
        )
        return {
            "first": {"words": first},
            "second": {"words": second},
            "alignment": output["alignment"][: len(first), : len(second)].tolist(),
        }
