"""Detects weights that were trained with a different word or relation vocabulary."""

from allennlp.data import Vocabulary
from torch import nn


class VocabularyOrder(nn.Module):
    """Records the token-to-index mapping that its parent module uses. It has no parameters."""

    def __init__(self, vocab: Vocabulary, namespace: str) -> None:
        super().__init__()
        self.namespace = namespace
        self.names = dict(vocab.get_token_to_index_vocabulary(namespace))

    def fits(self, vocab: Vocabulary) -> bool:
        return self.names == vocab.get_token_to_index_vocabulary(self.namespace)
