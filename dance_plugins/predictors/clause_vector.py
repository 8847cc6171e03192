"""A clause's vector, for use elsewhere."""

import torch
from allennlp.common import JsonDict
from allennlp.data import Batch, DatasetReader, Instance
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor
from overrides import overrides

from dance_plugins.corpora.pair import get_clause
from dance_plugins.errors import DanceError
from dance_plugins.models.pair_classifier import PairClassifier
from dance_plugins.predictors.text_predictor import PREDICTION_FORMAT_VERSION, TextPredictor


@Predictor.register("clause_vector")
class ClauseVectorPredictor(TextPredictor):
    """From `text` to the `vector` that the pair classifier's encoder gives it."""

    fields = ("text",)
    _model: PairClassifier

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        if not isinstance(model, PairClassifier):
            raise DanceError(
                "this model reads both sides together, so a single clause has no vector; "
                "use one with a clause encoder, such as dance_ga"
            )
        super().__init__(model, dataset_reader, frozen)

    def predict(self, text: str) -> JsonDict:
        return self.predict_json({"text": text})

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        for instance in instances:
            if "clause" not in instance.fields:
                raise DanceError("clause_vector reads single clauses: drop --use-dataset-reader")
            self._dataset_reader.apply_token_indexers(instance)
        batch = Batch(instances)
        batch.index_instances(self._model.vocab)
        tensors = move_to_device(batch.as_tensor_dict(), self._model._get_prediction_device())
        with torch.no_grad():
            vectors = self._model.encode(tensors["clause"]).vectors.tolist()
        return [{"vector": v, "format_version": PREDICTION_FORMAT_VERSION} for v in vectors]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        return self._dataset_reader.clauses_to_instances(
            [get_clause(row, "text") for row in json_dicts]
        )
