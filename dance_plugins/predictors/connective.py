"""The default predictor."""

from collections.abc import Iterator

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from dance_plugins.corpora.datasets import is_named, read_pairs
from dance_plugins.corpora.pair import Pair, get_clause
from dance_plugins.models.connective_model import ConnectiveModel
from dance_plugins.predictors.text_predictor import PREDICTION_FORMAT_VERSION, TextPredictor

_LABEL_FIELDS = ("label", "label_share")


@Predictor.register("connective")
class ConnectivePredictor(TextPredictor):
    """From `first` and `second` to `label`, `probabilities` and the model's `explanation`.

    A label in the input is ignored, so pairs with any label set can be predicted.
    """

    fields = ("first", "second")
    _model: ConnectiveModel

    def predict(self, first: str, second: str) -> JsonDict:
        return self.predict_json({"first": first, "second": second})

    @overrides
    def read_inputs(self, path: str) -> Iterator[JsonDict]:
        if is_named(path):
            return ({"first": pair.first, "second": pair.second} for pair in read_pairs(path))
        return super().read_inputs(path)

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        instances = [
            Instance({name: f for name, f in instance.fields.items() if name not in _LABEL_FIELDS})
            for instance in instances
        ]
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
        outputs = self._model.forward_on_instances(instances)
        return [self._prediction(*pair) for pair in zip(instances, outputs, strict=True)]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        pairs = [Pair(get_clause(row, "first"), get_clause(row, "second")) for row in json_dicts]
        return self._dataset_reader.pairs_to_instances(pairs)

    def _prediction(self, instance: Instance, output: JsonDict) -> JsonDict:
        probabilities = zip(self._model.labels, output["probabilities"].tolist(), strict=True)
        prediction = {
            "label": output["predicted_label"],
            "probabilities": dict(sorted(probabilities, key=lambda item: -item[1])),
        }
        if explanation := self._model.explain(instance, output):
            prediction["explanation"] = explanation
        return {**prediction, "format_version": PREDICTION_FORMAT_VERSION}
