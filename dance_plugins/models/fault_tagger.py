"""The model that finds linking faults in a paragraph."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Backbone
from overrides import overrides
from torch import Tensor, nn

from dance_plugins.data.fault_reader import IGNORED
from dance_plugins.encoders.backbone import build_backbone
from dance_plugins.models.base import Answers, CalibratedModel
from dance_plugins.models.metrics import ConnectiveScores
from dance_plugins.tasks.faults.tags import TAGS, Tag

# Most words have no fault, so the "none" tag starts with these log odds.
_INITIAL_NONE_BIAS = 5.0


@Model.register("fault_tagger")
class FaultTagger(CalibratedModel):
    """Tags every word piece of a paragraph with the linking fault, if any, that precedes it.

    A small network reads the backbone's states on both sides of each gap between pieces. The tags
    are those of the reader "linking_faults".

    It also takes the arguments of `CalibratedModel`.

    Registered as a `Model` with the name "fault_tagger".

    # Parameters

    vocab : `Vocabulary`
        Not used, since the tags are fixed. AllenNLP supplies it.
    backbone : `Backbone`
        The transformer, an "adaptable_transformer".
    hidden_dim : `int`, optional (default = `256`)
        The size of the hidden layer of the network over each gap.
    dropout : `float`, optional (default = `0.1`)
        The dropout on that network's input.
    """

    registered_name = "fault_tagger"
    default_predictor = "linking_faults"

    def __init__(
        self,
        vocab: Vocabulary,
        backbone: Lazy[Backbone],
        hidden_dim: int = 256,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = build_backbone(backbone, self.serialization_dir)
        self.head = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(2 * self.encoder.dim, hidden_dim),
            nn.GELU(),
            projection := nn.Linear(hidden_dim, len(TAGS)),
        )
        projection.bias.data[TAGS.index(Tag.NONE)] = _INITIAL_NONE_BIAS
        self.classes = [tag.value for tag in TAGS]
        self._scores = ConnectiveScores(self.classes)
        self.register_load_state_dict_pre_hook(_rename_weights_of_format_2)
        projection.register_load_state_dict_pre_hook(_add_newer_tags)

    @overrides(check_signature=False)
    def forward(
        self, ids: Tensor, mask: Tensor, tags: Tensor | None = None, soft_tags: Tensor | None = None
    ) -> dict[str, Tensor]:
        logits = self.logits(ids, mask).float()  # (batch, length, tags)
        output = {"probabilities": self.temperature(logits.detach()).softmax(dim=2)}
        if tags is not None:
            is_tagged = tags != IGNORED
            self._scores(output["probabilities"][is_tagged], tags[is_tagged])
            targets = tags if soft_tags is None else soft_tags.float()
            output["loss"] = nn.functional.cross_entropy(logits[is_tagged], targets[is_tagged])
        return output

    def logits(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(ids, mask)["states"]
        previous = torch.cat([states[:, :1], states[:, :-1]], dim=1)
        return self.head(torch.cat([previous, states], dim=2))

    @overrides
    def answers(self, batch: dict[str, Any], output: dict[str, Any]) -> Iterator[Answers]:
        is_tagged = batch["tags"] != IGNORED
        is_right = np.eye(len(TAGS), dtype=bool)[batch["tags"][is_tagged].cpu().numpy()]
        yield Answers(output["probabilities"][is_tagged].log().cpu().numpy(), is_right)

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._scores.get_metric(reset, may_lag=self.training)


def _rename_weights_of_format_2(_: nn.Module, state: dict[str, Any], prefix: str, *__: Any) -> None:
    """Archives up to format 2 hold the backbone's weights at the top level."""
    for name in [n for n in state if n.startswith((f"{prefix}transformer.", f"{prefix}finger"))]:
        state[f"{prefix}encoder.{name.removeprefix(prefix)}"] = state.pop(name)


def _add_newer_tags(_: nn.Module, state: dict[str, Any], prefix: str, *__: Any) -> None:
    """A model that was trained with fewer tags never predicts the others."""
    if missing := len(TAGS) - len(state.get(f"{prefix}bias", TAGS)):
        state[f"{prefix}weight"] = nn.functional.pad(state[f"{prefix}weight"], (0, 0, 0, missing))
        state[f"{prefix}bias"] = nn.functional.pad(state[f"{prefix}bias"], (0, missing), value=-20)
