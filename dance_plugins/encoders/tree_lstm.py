"""The dependency Tree-LSTM baselines."""

from allennlp.modules import Seq2VecEncoder
from overrides import overrides
from torch import Tensor

from dance_plugins.encoders.graph_encoder import Encoding, GraphEncoder
from dance_plugins.nn.tree_lstm import ChildSumTreeLstm


@Seq2VecEncoder.register("tree_lstm")
class TreeLstmEncoder(GraphEncoder):
    """Encodes a clause as the root state of a child-sum Tree-LSTM over its dependency tree.

    It requires the token indexer "dependency_tree" under the key `graph`.

    Registered as a `Seq2VecEncoder` with the name "tree_lstm".

    # Parameters

    input_dim : `int`
        The size of the word vectors.
    hidden_dim : `int`
        The size of the hidden states, and therefore of the clause vector.
    attention : `bool`, optional (default = `False`)
        If true, self-attention among a word's dependents replaces the plain sum of their states.
    """

    indexer = "dependency_tree"
    graph_keys = frozenset({"heads", "depths"})

    def __init__(self, input_dim: int, hidden_dim: int, attention: bool = False) -> None:
        super().__init__()
        self._input_dim = input_dim
        self._hidden_dim = hidden_dim
        self.tree_lstm = ChildSumTreeLstm(input_dim, hidden_dim, attention)

    @overrides
    def get_input_dim(self) -> int:
        return self._input_dim

    @overrides
    def get_output_dim(self) -> int:
        return self._hidden_dim

    @overrides
    def encode(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Encoding:
        return Encoding(self.tree_lstm(tokens, graph["heads"], graph["depths"], mask))
