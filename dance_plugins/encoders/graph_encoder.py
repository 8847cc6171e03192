"""The base of encoders that read a clause's parse."""

from typing import NamedTuple

from allennlp.modules import Seq2VecEncoder
from torch import Tensor

from dance_plugins.nn.anchor_gcn import ArcWeights


class Encoding(NamedTuple):
    vectors: Tensor
    arc_weights: ArcWeights | None = None


class GraphEncoder(Seq2VecEncoder):
    """A `Seq2VecEncoder` that also gets the tensors of the token indexer named `graph`."""

    indexer: str
    """The registered name of the indexer that it reads, for messages."""
    graph_keys: frozenset[str]
    """The tensors that it needs of that indexer."""

    def forward(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Tensor:
        """Map (batch, length, input_dim) words to (batch, output_dim) clauses."""
        return self.encode(tokens, mask, graph).vectors

    def encode(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Encoding:
        raise NotImplementedError
