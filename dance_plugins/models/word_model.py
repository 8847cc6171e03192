"""The base class for models that use word vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from dance_plugins.data.graph_indexers import GRAPH_KEY
from dance_plugins.models.connective_model import ConnectiveModel


class SideProbe(nn.Module):
    """An identity layer at which saliency interpreters read and modify one side's word vectors."""

    def forward(self, words: Tensor) -> Tensor:
        return (words if words.requires_grad else words.detach().requires_grad_()) * 1


class WordModel(ConnectiveModel):
    """A `ConnectiveModel` that embeds the words of each side, and supports saliency interpreters.

    It also takes the arguments of `ConnectiveModel`.

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, whose namespace "labels" holds the connectives. AllenNLP supplies it.
    text_field_embedder : `TextFieldEmbedder`
        Maps the tokens of both clauses to word vectors.
    """

    def __init__(
        self, vocab: Vocabulary, text_field_embedder: TextFieldEmbedder, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder = text_field_embedder
        self.probe = SideProbe()
        self._probed_lengths: list[int] | None = None

    @contextmanager
    def probing(self, lengths: list[int]) -> Iterator[None]:
        """Pass word vectors through `probe` in this context. `lengths` has each side's length."""
        self._probed_lengths = lengths
        try:
            yield
        finally:
            self._probed_lengths = None

    def embed(self, clauses: TextFieldTensors, labelled: bool = False) -> tuple[Tensor, Tensor]:
        """Return the word vectors and the mask for a batch of clauses."""
        text = {name: tensors for name, tensors in clauses.items() if name != GRAPH_KEY}
        # AllenNLP passes `use_cache` only to the token embedders that accept it.
        words = self.text_field_embedder(text, use_cache=labelled and self._probed_lengths is None)
        if self._probed_lengths is not None:
            sides = zip(words.chunk(2), self._probed_lengths, strict=True)
            words = torch.cat([torch.cat([self.probe(s[:, :n]), s[:, n:]], 1) for s, n in sides])
        return words, get_text_field_mask(text)
