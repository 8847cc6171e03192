"""The base class for encoders that use a clause's parse."""

from typing import NamedTuple

from allennlp.modules import Seq2VecEncoder
from torch import Tensor

from dance_plugins.nn.anchor_gcn import ArcWeights


class Encoding(NamedTuple):
    """The output of a clause encoder for one batch.

    # Parameters

    vectors : `Tensor`
        The clause vectors, of shape (batch, output_dim).
    arc_weights : `ArcWeights`, optional (default = `None`)
        The attention weight of each edge, if the encoder has any. Predictions include these weights
        in their explanation if the encoder's `graph_keys` contains "anchor".
    """

    vectors: Tensor
    arc_weights: ArcWeights | None = None


class GraphEncoder(Seq2VecEncoder):
    """A `Seq2VecEncoder` that also receives the output of the token indexer named `graph`.

    Subclasses set `indexer` and `graph_keys`, and implement `encode`, `get_input_dim` and
    `get_output_dim`.
    """

    indexer: str
    """The registered name of the required token indexer, for use in error messages."""
    graph_keys: frozenset[str]
    """The names of the tensors that the encoder needs from that indexer."""

    def forward(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Tensor:
        """Map (batch, length, input_dim) words to (batch, output_dim) clauses."""
        return self.encode(tokens, mask, graph).vectors

    def encode(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Encoding:
        """Encode a batch of clauses and return an `Encoding`. Subclasses must implement this.

        # Parameters

        tokens : `Tensor`
            The word vectors, of shape (batch, length, input_dim).
        mask : `Tensor`
            A boolean tensor of shape (batch, length) that is false at padding.
        graph : `dict[str, Tensor]`
            The output of the token indexer named `graph`. It includes all of `graph_keys`.
        """
        raise NotImplementedError
