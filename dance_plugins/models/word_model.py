"""What the models over word vectors share."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from dance_plugins.data.graph_indexers import GRAPH_KEY
from dance_plugins.data.transformer_words import TransformerWordEmbedder
from dance_plugins.data.word_vectors import WordVectorEmbedder
from dance_plugins.models.connective_model import ConnectiveModel


class SideProbe(nn.Module):
    """Where a saliency interpreter reads and changes the word vectors of one side."""

    def forward(self, words: Tensor) -> Tensor:
        return (words if words.requires_grad else words.detach().requires_grad_()) * 1


class WordModel(ConnectiveModel):
    def __init__(
        self, vocab: Vocabulary, text_field_embedder: TextFieldEmbedder, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder = text_field_embedder
        self.probe = SideProbe()
        self.probed_lengths: list[int] | None = None
        """While an interpreter is at work, the length of each side."""
        self._has_trained = False

    def embed(self, clauses: TextFieldTensors, labelled: bool = False) -> tuple[Tensor, Tensor]:
        """The word vectors of a batch of clauses, and their mask."""
        for embedder in self.text_field_embedder.children():
            if isinstance(embedder, TransformerWordEmbedder):
                embedder.keeps_vectors = labelled and self.probed_lengths is None
            elif (
                isinstance(embedder, WordVectorEmbedder) and self.training and not self._has_trained
            ):
                embedder.warn_if_pruned()
        self._has_trained |= self.training
        text = {name: tensors for name, tensors in clauses.items() if name != GRAPH_KEY}
        words = self.text_field_embedder(text)
        if self.probed_lengths is not None:
            sides = zip(words.chunk(2), self.probed_lengths, strict=True)
            words = torch.cat([torch.cat([self.probe(s[:, :n]), s[:, n:]], 1) for s, n in sides])
        return words, get_text_field_mask(text)
