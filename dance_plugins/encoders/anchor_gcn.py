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
    """Encodes a clause by convolving over its subject and anchor (Gao et al., 2021).

    The encoder contextualizes the words, pools the anchor's words into one vector, and applies a
    graph convolution to that vector and the subject. It requires the token indexer "anchor_graph"
    under the key `graph`.

    Registered as a `Seq2VecEncoder` with the name "anchor_gcn".

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, whose namespace "relations" holds the dependency relations. AllenNLP
        supplies it.
    contextualizer : `Seq2SeqEncoder`
        Computes contextual word vectors. The paper uses a BiLSTM.
    anchor : `str`, optional (default = `"graph"`)
        `"graph"` applies graph attention over the anchor's dependency arcs before pooling (the
        paper's GA). `"flat"` pools the anchor's words directly (FA).
    directed : `bool`, optional (default = `True`)
        If true, each word attends to itself and its dependents. If false, it also attends to its
        head (the paper's ablation -DIR).
    convolve : `bool`, optional (default = `True`)
        If false, the encoder skips the convolution and returns the anchor's vector (the paper's
        ablation -GCN).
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
            raise ConfigurationError(f'anchor must be "graph" or "flat", not "{anchor}"')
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
