"""DAnCE, the clause encoder of Gao et al. (2021)."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder, Seq2VecEncoder
from overrides import overrides
from torch import Tensor

from dance_plugins.data.graph_indexers import RELATION_NAMESPACE
from dance_plugins.data.vocabulary_order import VocabularyOrder
from dance_plugins.encoders.graph_encoder import Encoding, GraphEncoder
from dance_plugins.nn.anchor_gcn import AnchorGcn, AnchorGraphs


@Seq2VecEncoder.register("anchor_gcn")
class AnchorGcnEncoder(GraphEncoder):
    """A `contextualizer` (the paper's BiLSTM), an anchor embedding, and the convolution.

    `anchor` is `"graph"` (GA) or `"flat"` (FA). `directed=False` and `convolve=False` are the
    paper's ablations.
    """

    indexer = "anchor_graph"
    graph_keys = frozenset(AnchorGraphs._fields)

    def __init__(
        self,
        vocab: Vocabulary,
        contextualizer: Seq2SeqEncoder,
        anchor: str = "graph",
        directed: bool = True,
        convolve: bool = True,
    ) -> None:
        super().__init__()
        if anchor not in ("graph", "flat"):
            raise ConfigurationError(f'anchor is "graph" or "flat", not "{anchor}"')
        num_relations = vocab.get_vocab_size(RELATION_NAMESPACE) if anchor == "graph" else None
        self.order = VocabularyOrder(vocab, RELATION_NAMESPACE) if anchor == "graph" else None
        self.contextualizer = contextualizer
        self.gcn = AnchorGcn(contextualizer.get_output_dim(), num_relations, directed, convolve)

    @overrides
    def get_input_dim(self) -> int:
        return self.contextualizer.get_input_dim()

    @overrides
    def get_output_dim(self) -> int:
        return self.contextualizer.get_output_dim()

    @overrides
    def encode(self, tokens: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> Encoding:
        return Encoding(*self.gcn(self.contextualizer(tokens, mask), AnchorGraphs(**graph)))
