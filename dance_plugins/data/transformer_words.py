"""A transformer's word vectors: AllenNLP's own classes, with a local model kept in the archive."""

from typing import Any

from allennlp.data import TokenIndexer
from allennlp.data.token_indexers import PretrainedTransformerMismatchedIndexer
from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders import PretrainedTransformerMismatchedEmbedder

from dance_plugins.data.pretrained import loading
from dance_plugins.storage.archive_files import keep_in_archive


@TokenIndexer.register("transformer_words")
class TransformerWordIndexer(PretrainedTransformerMismatchedIndexer):
    def __init__(
        self, model_name: str, serialization_dir: str | None = None, **kwargs: Any
    ) -> None:
        with loading(model_name):
            super().__init__(keep_in_archive(model_name, serialization_dir), **kwargs)


@TokenEmbedder.register("transformer_words")
class TransformerWordEmbedder(PretrainedTransformerMismatchedEmbedder):
    def __init__(
        self, model_name: str, serialization_dir: str | None = None, **kwargs: Any
    ) -> None:
        with loading(model_name):
            super().__init__(keep_in_archive(model_name, serialization_dir), **kwargs)
        if not self._matched_embedder.train_parameters:
            self._matched_embedder.eval_mode = True  # Dropout in a frozen model is only noise.
        # The pooler is never used, and distributed training waits for every gradient.
        if pooler := getattr(self._matched_embedder.transformer_model, "pooler", None):
            pooler.requires_grad_(False)
