"""A masked language model that fills in the connective."""

from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward
from overrides import overrides
from torch import Tensor, nn
from transformers import AutoModel

from dance_plugins.archive_files import keep_in_archive
from dance_plugins.blob_cache import BlobCache
from dance_plugins.data.pretrained import DEFAULT_TRANSFORMER, loading
from dance_plugins.files import cache_dir
from dance_plugins.models.connective_model import ConnectiveModel
from dance_plugins.nn.blank_encoder import BlankEncoder


@Model.register("cloze_transformer")
class ClozeTransformer(ConnectiveModel):
    """A head on the vector at the blank that the reader `cloze` leaves between the sides.

    `trainable_layers` is 0 for a frozen transformer, a number for its top layers, or null to
    fine-tune all of it. A frozen one encodes each labelled pair once and keeps the vector, and
    with `cache_vectors` it does so on disk, for later runs. See `BlankEncoder` for the rest.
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
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        with loading(model_name):
            location = keep_in_archive(model_name, self.serialization_dir)
            transformer = AutoModel.from_pretrained(location)
        self.encoder = BlankEncoder(transformer, model_name, trainable_layers, output_layers, int8)
        dim = self.encoder.output_dim
        self.head = nn.Sequential(nn.Dropout(dropout))
        if feedforward is not None:
            self.head.append(hidden := feedforward.construct(input_dim=dim))
            dim = hidden.get_output_dim()
        self.head.append(nn.Linear(dim, len(self.labels)))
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
        return self._output(self.head(vectors), label, label_share)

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
