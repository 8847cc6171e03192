"""The classifier over two clause vectors."""

from typing import Any

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import Instance, TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward, Seq2VecEncoder, TextFieldEmbedder
from overrides import overrides
from torch import Tensor, nn

from dance_plugins.data.fields import text_of
from dance_plugins.data.graph_indexers import GRAPH_KEY
from dance_plugins.encoders.graph_encoder import Encoding, GraphEncoder
from dance_plugins.models.explanations import describe_clause, split_by_clause
from dance_plugins.models.stacking import stack_sides
from dance_plugins.models.word_model import WordModel
from dance_plugins.nn.pair_features import NUM_PAIR_FEATURES, pair_features


@Model.register("pair_classifier")
class PairClassifier(WordModel):
    """Encodes each clause separately and classifies the pair (Gao et al., 2021, section 6).

    The classifier's input is both clause vectors and their mean, difference and product. The model
    also takes the arguments of `ConnectiveModel`.

    Registered as a `Model` with the name "pair_classifier".

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, whose namespace "labels" holds the connectives. AllenNLP supplies it.
    text_field_embedder : `TextFieldEmbedder`
        Maps the tokens of both clauses to word vectors.
    encoder : `Seq2VecEncoder`
        The encoder that both clauses share. It can be any `Seq2VecEncoder`, including a
        `GraphEncoder`.
    feedforward : `FeedForward`
        The classifier's hidden layers. The model sets their `input_dim`.
    dropout : `float`, optional (default = `0.0`)
        The dropout probability for the word vectors and the clause vectors.
    """

    classifier = ("feedforward", "projection")

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Seq2VecEncoder,
        feedforward: Lazy[FeedForward],
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, text_field_embedder, **kwargs)
        check_dimensions_match(
            text_field_embedder.get_output_dim(),
            encoder.get_input_dim(),
            "the size of the word vectors",
            "the encoder's input size",
        )
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.feedforward = feedforward.construct(
            input_dim=NUM_PAIR_FEATURES * encoder.get_output_dim()
        )
        self.projection = nn.Linear(self.feedforward.get_output_dim(), len(self.labels))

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
        clauses, arc_weights = self.encode(stack_sides(first, second), label is not None)
        features = pair_features(*self.dropout(clauses).chunk(2))  # (batch, 5 * dim)
        output = self._output(
            self.projection(self.feedforward(features)), label, label_share, soft_targets
        )
        if label is None and arc_weights is not None:
            edges = split_by_clause(arc_weights, len(clauses))
            output["first_edges"] = edges[: len(features)]
            output["second_edges"] = edges[len(features) :]
        return output

    def encode(self, clauses: TextFieldTensors, labelled: bool = False) -> Encoding:
        words, mask = self.embed(clauses, labelled)
        words = self.dropout(words)
        if not isinstance(self.encoder, GraphEncoder):
            return Encoding(self.encoder(words, mask))
        graph = clauses.get(GRAPH_KEY, {})
        if not self.encoder.graph_keys <= graph.keys():
            raise ConfigurationError(
                f'this encoder needs the token indexer {GRAPH_KEY}: "{self.encoder.indexer}"'
            )
        return self.encoder.encode(words, mask, graph)

    @overrides
    def explain(self, instance: Instance, output: dict[str, Any]) -> dict[str, Any] | None:
        if not isinstance(self.encoder, GraphEncoder) or "anchor" not in self.encoder.graph_keys:
            return None
        return {
            side: describe_clause(text_of(instance, side).tokens, output.get(f"{side}_edges", []))
            for side in ("first", "second")
        }
