"""TokenIndexers that add a clause's parse to the batch, under the key `graph`."""

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from dance_plugins.data.fields import ColumnIndexer
from dance_plugins.data.tokenizers import as_parsed

GRAPH_KEY = "graph"
RELATION_NAMESPACE = "relations"


@TokenIndexer.register("anchor_graph")
class AnchorGraphIndexer(ColumnIndexer):
    """Indexes the subject, the anchor and the anchor's labelled dependency arcs.

    Its outputs are the fields of `nn.anchor_gcn.AnchorGraphs`. It requires the tokenizer
    "parsed_clause".

    Registered as a `TokenIndexer` with the name "anchor_graph".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[RELATION_NAMESPACE][as_parsed([token])[0].dep_] += 1

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = as_parsed(tokens)
        return {
            "subject": [word.is_subject for word in words],
            "anchor": [word.in_anchor for word in words],
            "heads": [w.head if words[w.head].in_anchor else i for i, w in enumerate(words)],
            "relations": [vocabulary.get_token_index(w.dep_, RELATION_NAMESPACE) for w in words],
        }

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"subject": [], "anchor": [], "heads": [], "relations": []}


@TokenIndexer.register("dependency_tree")
class DependencyTreeIndexer(ColumnIndexer):
    """Indexes each word's head and its depth in the dependency tree.

    It requires the tokenizer "parsed_clause".

    Registered as a `TokenIndexer` with the name "dependency_tree".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Trees need no vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        heads = [word.head for word in as_parsed(tokens)]
        return {"heads": heads, "depths": [_depth(word, heads) for word in range(len(heads))]}

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"heads": [], "depths": []}


def _depth(word: int, heads: list[int]) -> int:
    depth = 0
    while heads[word] != word:
        word, depth = heads[word], depth + 1
    return depth
