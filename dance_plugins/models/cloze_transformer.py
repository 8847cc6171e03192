"""A masked language model that fills in the connective."""

from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward
from overrides import overrides
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.data.pretrained import loading
from dance_plugins.models.connective_model import ConnectiveModel
from dance_plugins.nn.blank_encoder import BlankEncoder
from dance_plugins.nn.word_scores import WordScores
from dance_plugins.settings import DEFAULT_TRANSFORMER, cache_dir
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.storage.blob_cache import BlobCache


@Model.register("cloze_transformer")
class ClozeTransformer(ConnectiveModel):
    """A head on the vector at the blank that the reader `cloze` leaves between the sides.

    `trainable_layers` is 0 for a frozen transformer, a number for its top layers, or null to
    fine-tune all of it. A frozen one encodes each labelled pair once and keeps the vector, and
    with `cache_vectors` it does so on disk, for later runs. With `word_scores`, the head starts
    from the language model's own scores for the labels' words, and learns only to correct them.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        model_name: str = DEFAULT_TRANSFORMER,
        trainable_layers: int | None = 0,
        feedforward: Optional[Lazy[FeedForward]] = None,
        dropout: float = 0.1,
        output_layers: int = 1,
        int8: bool = False,
        cache_vectors: bool = False,
        word_scores: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        with loading(model_name):
            location = keep_in_archive(model_name, self.serialization_dir)
            loaded = (AutoModelForMaskedLM if word_scores else AutoModel).from_pretrained(location)
            pieces = _label_pieces(location, self.labels) if word_scores else None
        transformer = loaded.base_model
        self.encoder = BlankEncoder(transformer, model_name, trainable_layers, output_layers, int8)
        dim = self.encoder.output_dim
        self.head = nn.Sequential(nn.Dropout(dropout))
        if feedforward is not None:
            self.head.append(hidden := feedforward.construct(input_dim=dim))
            dim = hidden.get_output_dim()
        self.head.append(projection := nn.Linear(dim, len(self.labels)))
        self.word_scores = None if pieces is None else WordScores(loaded, pieces)
        if word_scores:
            nn.init.zeros_(projection.weight)
        self._vectors: dict[str, Tensor] = {}
        self._cache = None
        if cache_vectors:
            weights = bytes(self.encoder.fingerprint.digest.tolist()).hex()[:16]
            name = f"vectors-v1-{weights}-{output_layers}-{'int8' if int8 else 'float'}.sqlite"
            self._cache = BlobCache(cache_dir() / name, "vectors")

    @overrides(check_signature=False)
    def forward(
        self,
        text: TextFieldTensors,
        key: list[str],
        label: Tensor | None = None,
        label_share: list[float] | None = None,
        **_: Any,
    ) -> dict[str, Any]:
        # Pairs sent for prediction are not kept: a server's memory would grow without end.
        if self.encoder.frozen and label is not None:
            vectors = self._encode_once(text["pieces"], key)
        else:
            vectors = self.encoder(**text["pieces"])
        logits = self.head(vectors)
        if self.word_scores is not None:
            top_layer = vectors.chunk(self.encoder.output_layers, dim=1)[-1]
            logits = logits + self.word_scores(top_layer)
        return self._output(logits, label, label_share)

    def _encode_once(self, pieces: dict[str, Tensor], keys: list[str]) -> Tensor:
        if self._cache and (missing := [key for key in keys if key not in self._vectors]):
            for key, stored in self._cache.get(map(bytes.fromhex, missing)).items():
                self._vectors[key.hex()] = torch.frombuffer(bytearray(stored), dtype=torch.float32)
        if new := {key: row for row, key in enumerate(keys) if key not in self._vectors}:
            rows = list(new.values())
            vectors = self.encoder(**{name: tensor[rows] for name, tensor in pieces.items()})
            self._vectors.update(zip(new, vectors.float().cpu(), strict=True))
            if self._cache:
                self._cache.put({bytes.fromhex(k): self._vectors[k].numpy().tobytes() for k in new})
        return torch.stack([self._vectors[key] for key in keys]).to(pieces["ids"].device)


def _label_pieces(location: str, labels: list[str]) -> list[list[int]]:
    """For each label, those of "but" and "But" that are one word piece."""
    tokenizer, pieces = AutoTokenizer.from_pretrained(location), []
    for label in labels:
        spellings = [f" {label}", f" {label.capitalize()}"]
        encoded = tokenizer(spellings, add_special_tokens=False)["input_ids"]
        whole = {ids[0] for ids in encoded if len(ids) == 1} - {tokenizer.unk_token_id}
        pieces.append([] if label == NO_CONNECTIVE else sorted(whole))
    return pieces
