"""What every model shares: labels, class weights, the loss and the scores."""

from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor

from dance_plugins.models.metrics import ConnectiveScores
from dance_plugins.models.transfer import Parent, check_numbering, initialize


class ConnectiveModel(Model):
    """A subclass computes logits in `forward`, and returns `self._output(logits, ...)`.

    `class_weights` weigh the training loss: a number by label (1 for those left out), or
    `"balanced"` for the inverse of each label's share, raised to `class_weight_power`.
    A model learns a rare label's few pairs by heart, and so predicts it too seldom whatever their
    weight. Outside training, `prior_correction` divides each probability by that power of the
    label's share of the training pairs.

    A config can also give any model `start_from`, `freeze` and `initializer`: see `from_params`.
    """

    default_predictor = "connective"
    classifier: tuple[str, ...] = ("projection",)
    """The modules that still learn when the model is frozen."""
    _label_weights: Tensor
    label_shares: Tensor

    @classmethod
    def from_params(cls, params: Params, *args: Any, **extras: Any) -> Any:
        """With `start_from`, the model takes its first weights from that archive."""
        archive, freeze = params.pop("start_from", None), params.pop_bool("freeze", False)
        initializer = params.pop("initializer", None)
        parent = None if archive is None else Parent(archive)
        if parent:
            parent.lend_names(extras["vocab"])
        model = super().from_params(params, *args, **extras)
        check_numbering(model)
        if initializer is not None:
            initialize(model, initializer)
        if parent:
            parent.lend_weights(model)
        if freeze:
            for name, parameter in model.named_parameters():
                if not name.startswith(tuple(f"{module}." for module in model.classifier)):
                    parameter.requires_grad_(False)
        return model

    def __init__(
        self,
        vocab: Vocabulary,
        class_weights: dict[str, float] | str | None = None,
        class_weight_power: float = 1.0,
        prior_correction: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        label_of = vocab.get_index_to_token_vocabulary("labels")
        self.labels: list[str] = [label_of[index] for index in range(len(label_of))]
        self._scores = ConnectiveScores(self.labels)
        self._balanced = class_weights == "balanced"
        self._class_weight_power = class_weight_power
        weights = {} if self._balanced else class_weights or {}
        if not isinstance(weights, dict) or not set(weights) <= set(self.labels):
            raise ConfigurationError(
                f'class_weights is "balanced", or numbers for some of {self.labels}'
            )
        if not all(isinstance(weight, int | float) and weight > 0 for weight in weights.values()):
            raise ConfigurationError("class_weights must be numbers above 0")
        by_index = torch.tensor([float(weights.get(label, 1)) for label in self.labels])
        self.register_buffer("_label_weights", by_index, persistent=False)
        self._prior_correction = prior_correction
        if prior_correction:
            self.register_buffer("label_shares", torch.ones(len(self.labels)))

    @property
    def _ddp_params_and_buffers_to_ignore(self) -> list[str]:
        """Constant tables, which distributed training would otherwise broadcast at each step."""
        saved = self.state_dict().keys()
        return [name for name, _ in self.named_buffers() if name not in saved]

    @property
    def label_layer(self) -> torch.nn.Module:
        """The last layer, whose weights have a row for each label."""
        return self.get_submodule("projection")

    def explain(self, instance: Instance, output: dict[str, Any]) -> dict[str, Any] | None:
        """What a prediction rests on, from one instance's share of the output, if anything."""
        return None

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._scores.get_metric(reset)

    @overrides(check_signature=False)
    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        best = output_dict["probabilities"].argmax(dim=1).tolist()
        return {**output_dict, "predicted_label": [self.labels[index] for index in best]}

    def _output(
        self, logits: Tensor, label: Tensor | None, label_share: list[float] | None
    ) -> dict[str, Any]:
        logits = logits.float()
        probabilities = self._probabilities(logits.detach())
        if self._prior_correction and not self.training:
            probabilities = probabilities * self.label_shares**-self._prior_correction
            probabilities = probabilities / probabilities.sum(dim=1, keepdim=True)
        output = {"probabilities": probabilities}
        if label is not None:
            self._scores(probabilities, label)
            losses = self._losses(logits, label)
            if self.training:
                # Not scaled by the batch's own mean weight, which varies with its clauses' length.
                losses = losses * self._weights(label, label_share)
                if self._prior_correction:
                    self.label_shares[label] = _shares(label, label_share)
            output["loss"] = losses.mean()
        return output

    def _probabilities(self, logits: Tensor) -> Tensor:
        return logits.softmax(dim=1)

    def _losses(self, logits: Tensor, label: Tensor) -> Tensor:
        return torch.nn.functional.cross_entropy(logits, label, reduction="none")

    def _weights(self, label: Tensor, label_share: list[float] | None) -> Tensor:
        if not self._balanced:
            return self._label_weights[label]
        return (_shares(label, label_share) * len(self.labels)) ** -self._class_weight_power


def _shares(label: Tensor, label_share: list[float] | None) -> Tensor:
    if label_share is None:
        raise ConfigurationError("the labels' shares are known only for pairs from reader.read()")
    return torch.tensor(label_share, device=label.device)
