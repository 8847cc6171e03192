"""The dependency Tree-LSTM baselines."""

from allennlp.modules import Seq2VecEncoder
from overrides import overrides
from torch import Tensor

from dance_plugins.encoders.graph_encoder import Encoding, GraphEncoder
from dance_plugins.nn.tree_lstm import ChildSumTreeLstm


@Seq2VecEncoder.register("tree_lstm")
class TreeLstmEncoder(GraphEncoder):
    """The state of the root of the dependency tree, optionally with attention among children."""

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
