"""The model that finds linking faults in a paragraph."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import load_archive
from overrides import overrides
from torch import Tensor, nn
from transformers import AutoModel

from dance_plugins.data.fault_reader import IGNORED
from dance_plugins.data.pretrained import loading
from dance_plugins.faults.tags import TAGS, Tag
from dance_plugins.models.metrics import ConnectiveScores
from dance_plugins.nn.blank_encoder import top_layers
from dance_plugins.nn.fingerprint import Fingerprint
from dance_plugins.nn.frozen import leave_out_frozen
from dance_plugins.nn.low_rank import add_adapters
from dance_plugins.settings import MODERN_BERT

# Most words have no fault, so the "none" tag starts with these log odds.
_INITIAL_NONE_BIAS = 5.0


@Model.register("fault_tagger")
class FaultTagger(Model):
    """Tags every word piece of a paragraph with the linking fault, if any, that precedes it.

    The lower layers of a pretrained transformer are fine-tuned through low-rank adapters, and a
    small network reads the states on both sides of each gap between pieces. The archive holds only
    the adapters and that network. The tags are those of the reader "linking_faults".

    It also takes the arguments of AllenNLP's `Model`.

    Registered as a `Model` with the name "fault_tagger".

    # Parameters

    vocab : `Vocabulary`
        Not used, since the tags are fixed. AllenNLP supplies it.
    model_name : `str`, optional (default = `"answerdotai/ModernBERT-base"`)
        The pretrained transformer: a name on huggingface.co, or a folder.
    layers : `int`, optional (default = `12`)
        How many of the transformer's layers to keep, counted from the bottom.
    adapted_layers : `int`, optional (default = `9`)
        How many of those get adapters, counted from the top.
    rank : `int`, optional (default = `32`)
        The rank of the adapters.
    hidden_dim : `int`, optional (default = `256`)
        The size of the hidden layer of the network over each gap.
    dropout : `float`, optional (default = `0.1`)
        The dropout on that network's input.
    bfloat16 : `bool`, optional (default = `True`)
        If true, training uses bfloat16 arithmetic on CPUs that support it.
    start_from : `str`, optional (default = `None`)
        The archive of a tagger with the same sizes, which supplies the initial weights.
    """

    default_predictor = "linking_faults"

    def __init__(
        self,
        vocab: Vocabulary,
        model_name: str = MODERN_BERT,
        layers: int = 12,
        adapted_layers: int = 9,
        rank: int = 32,
        hidden_dim: int = 256,
        dropout: float = 0.1,
        bfloat16: bool = True,
        start_from: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        with loading(model_name, self.serialization_dir) as pretrained:
            whole = AutoModel.from_pretrained(pretrained.location, **pretrained.model_options())
        if not 0 <= adapted_layers <= layers <= (depth := whole.config.num_hidden_layers):
            raise ConfigurationError(f"expected adapted_layers <= layers <= {depth}")
        self.transformer = _lower_layers(whole.requires_grad_(False), layers)
        self.fingerprint = Fingerprint(dict(self.transformer.named_parameters()), model_name)
        for layer in top_layers(self.transformer, adapted_layers):
            add_adapters(layer, rank)
        leave_out_frozen(self)
        self.head = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(2 * whole.config.hidden_size, hidden_dim),
            nn.GELU(),
            projection := nn.Linear(hidden_dim, len(TAGS)),
        )
        projection.bias.data[TAGS.index(Tag.NONE)] = _INITIAL_NONE_BIAS
        self._bfloat16 = bfloat16 and torch.cpu._is_avx512_bf16_supported()
        self._scores = ConnectiveScores([tag.value for tag in TAGS])
        if start_from is not None:
            self.load_state_dict(load_archive(start_from).model.state_dict())

    @overrides(check_signature=False)
    def forward(self, ids: Tensor, mask: Tensor, tags: Tensor | None = None) -> dict[str, Tensor]:
        in_bfloat16 = self._bfloat16 and ids.is_cpu and self.training
        with torch.autocast("cpu", enabled=in_bfloat16 or torch.is_autocast_enabled("cpu")):
            logits = self.logits(ids, mask).float()  # (batch, length, tags)
        output = {"probabilities": logits.detach().softmax(dim=2)}
        if tags is not None:
            is_tagged = tags != IGNORED
            self._scores(output["probabilities"][is_tagged], tags[is_tagged])
            output["loss"] = nn.functional.cross_entropy(logits[is_tagged], tags[is_tagged])
        return output

    def logits(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.transformer(ids, attention_mask=mask.long()).last_hidden_state
        previous = torch.cat([states[:, :1], states[:, :-1]], dim=1)
        return self.head(torch.cat([previous, states], dim=2))

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._scores.get_metric(reset, may_lag=self.training)


def _lower_layers(transformer: Any, count: int) -> Any:
    depth = transformer.config.num_hidden_layers
    stack = next(
        m for m in transformer.modules() if isinstance(m, nn.ModuleList) and len(m) == depth
    )
    del stack[count:]
    transformer.config.num_hidden_layers = count
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer
