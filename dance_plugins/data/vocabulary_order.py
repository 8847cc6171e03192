"""Noticing weights that were trained with another numbering of the words or relations."""

from allennlp.data import Vocabulary
from torch import nn


class VocabularyOrder(nn.Module):
    """Remembers the names that its owner's weights are numbered by. It has no weights itself."""

    def __init__(self, vocab: Vocabulary, namespace: str) -> None:
        super().__init__()
        self.namespace = namespace
        self.names = dict(vocab.get_token_to_index_vocabulary(namespace))

    def fits(self, vocab: Vocabulary) -> bool:
        return self.names == vocab.get_token_to_index_vocabulary(self.namespace)
