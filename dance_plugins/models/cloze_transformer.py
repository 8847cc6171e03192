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
from dance_plugins.data.pretrained import Pretrained, loading
from dance_plugins.data.vector_cache import VectorCache
from dance_plugins.models.connective_model import ConnectiveModel
from dance_plugins.nn.blank_encoder import BlankEncoder
from dance_plugins.nn.uploads import upload
from dance_plugins.nn.word_scores import WordScores
from dance_plugins.settings import DEFAULT_TRANSFORMER


@Model.register("cloze_transformer")
class ClozeTransformer(ConnectiveModel):
    """Predicts the connective from a masked language model's vector at the mask token.

    Use it with the reader "cloze", which puts the mask token between the two sides. A frozen
    transformer encodes each labelled pair once and caches the vector in memory. The model also
    takes the arguments of `ConnectiveModel`.

    Registered as a `Model` with the name "cloze_transformer".

    # Parameters

    vocab : `Vocabulary`
        The vocabulary, whose namespace "labels" holds the connectives. AllenNLP supplies it.
    model_name : `str`, optional (default = `"distilbert/distilroberta-base"`)
        The pretrained transformer: a name on huggingface.co, or a folder.
    trainable_layers : `int`, optional (default = `0`)
        The number of top layers to train. 0 freezes the transformer, and `null` fine-tunes all of
        it.
    feedforward : `FeedForward`, optional (default = `None`)
        Hidden layers for the classification head. The model sets their `input_dim`. By default, the
        head is linear.
    dropout : `float`, optional (default = `0.1`)
        The dropout probability for the head's input.
    output_layers : `int`, optional (default = `1`)
        The number of top layers whose states are concatenated as the head's input.
    int8 : `bool`, optional (default = `False`)
        If true, the linear layers use 8-bit integer arithmetic on a CPU. The transformer must be
        frozen.
    cache_vectors : `bool`, optional (default = `False`)
        If true, a frozen transformer also caches the vectors in `DANCE_CACHE_DIR` for later runs.
    word_scores : `bool`, optional (default = `False`)
        If true, the model adds the language model's own scores for the labels that are a single
        word piece to the logits, so the head only learns to correct them.
    normalize_layers : `bool`, optional (default = `False`)
        If true, the states of the output layers are normalized. Use this with several
        `output_layers` of a model such as ModernBERT, whose states grow from layer to layer.
    """

    classifier = ("head", "word_scores")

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
        normalize_layers: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        with loading(model_name, self.serialization_dir) as pretrained:
            kind = AutoModelForMaskedLM if word_scores else AutoModel
            loaded = kind.from_pretrained(pretrained.location, **pretrained.model_options())
            pieces = label_pieces(pretrained, self.labels) if word_scores else None
        self.encoder = BlankEncoder(
            loaded.base_model, model_name, trainable_layers, output_layers, int8, normalize_layers
        )
        dim = self.encoder.output_dim
        self.head = nn.Sequential(nn.Dropout(dropout))
        if feedforward is not None:
            self.head.append(hidden := feedforward.construct(input_dim=dim))
            dim = hidden.get_output_dim()
        self.head.append(projection := nn.Linear(dim, len(self.labels)))
        self.word_scores = None if pieces is None else WordScores(loaded, pieces)
        if word_scores:
            nn.init.zeros_(projection.weight)
        layers = f"{output_layers}{'n' if normalize_layers else ''}"
        name = f"{self.encoder.fingerprint.sha256.hex()[:16]}-{layers}"
        self.cache = VectorCache(name, int8, on_disk=cache_vectors)

    @property
    @overrides
    def label_layer(self) -> nn.Module:
        return self.head[-1]

    @overrides(check_signature=False)
    def forward(
        self,
        text: TextFieldTensors,
        key: list[str],
        label: Tensor | None = None,
        label_share: Tensor | None = None,
        soft_targets: Tensor | None = None,
        **_: Any,
    ) -> dict[str, Any]:
        # Unlabelled pairs are not cached, because a server's memory would grow without limit.
        if self.encoder.frozen and label is not None:
            vectors = self._encode_once(text["pieces"], key)
        else:
            vectors = self.encoder(**text["pieces"])
        return self._output(self.score(vectors), label, label_share, soft_targets)

    def score(self, vectors: Tensor) -> Tensor:
        """Map the encoder's output to logits."""
        logits = self.head(vectors)
        if self.word_scores is None:
            return logits
        return logits + self.word_scores(vectors.chunk(self.encoder.output_layers, dim=1)[-1])

    def _encode_once(self, pieces: dict[str, Tensor], keys: list[str]) -> Tensor:
        def encode(rows: list[int]) -> Any:
            return self.encoder(**{name: tensor[rows] for name, tensor in pieces.items()})

        device = pieces["ids"].device
        vectors = self.cache.get(list(map(bytes.fromhex, keys)), encode, device)
        return upload(torch.stack(vectors), device)


def label_pieces(pretrained: Pretrained, labels: list[str]) -> list[list[int]]:
    """Return the ids of each label's single-piece spellings, such as "but" and "But"."""
    tokenizer, pieces = AutoTokenizer.from_pretrained(pretrained.location, **pretrained.options), []
    for label in labels:
        spellings = [f" {label}", f" {label.capitalize()}"]
        encoded = tokenizer(spellings, add_special_tokens=False)["input_ids"]
        whole = {ids[0] for ids in encoded if len(ids) == 1} - {tokenizer.unk_token_id}
        pieces.append([] if label == NO_CONNECTIVE else sorted(whole))
    return pieces
