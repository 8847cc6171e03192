"""The predictor that returns clause vectors."""

from typing import Any

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from dance_plugins.corpora.pair import get_clause
from dance_plugins.errors import DanceError
from dance_plugins.predictors.text_predictor import (
    PREDICTION_FORMAT_VERSION,
    TextPredictor,
    extra_columns,
)


@Predictor.register("clause_vector")
class ClauseVectorPredictor(TextPredictor):
    """Encodes the clause in the field `text` with a pair classifier's encoder.

    Registered as a `Predictor` with the name "clause_vector".

    # Parameters

    model : `Model`
        The trained model, which must be a `PairClassifier`.
    dataset_reader : `DatasetReader`
        The model's dataset reader.
    frozen : `bool`, optional (default = `True`)
        If true, the predictor puts the model in evaluation mode.
    """

    fields = ("text",)

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._clause_model()

    def predict(self, text: Any) -> JsonDict:
        """Return a dictionary with the clause's `vector` and the `format_version`.

        # Parameters

        text : `str`, `Span` or `Doc`
            The clause to encode.
        """
        return self.predict_json({"text": text})

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        made = zip(inputs, super().predict_batch_json(inputs), strict=True)
        return [extra_columns(row, self.fields, vector) | vector for row, vector in made]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        if any("clause" not in instance.fields for instance in instances):
            raise DanceError("clause_vector reads single clauses: drop --use-dataset-reader")
        vectors = self._vectors(instances).tolist()
        return [{"vector": v, "format_version": PREDICTION_FORMAT_VERSION} for v in vectors]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        return self._dataset_reader.clauses_to_instances(
            [get_clause(row, "text") for row in json_dicts]
        )
