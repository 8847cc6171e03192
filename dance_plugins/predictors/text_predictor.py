"""What both predictors share."""

import io
import sys
from collections.abc import Iterator
from typing import cast

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from dance_plugins.corpora.pair import get_clause
from dance_plugins.corpora.pair_files import find_files
from dance_plugins.corpora.rows import Layout, Row, parse_rows, read_rows
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.errors import input_error
from dance_plugins.models.connective_model import ConnectiveModel

PREDICTION_FORMAT_VERSION = 1


class TextPredictor(Predictor):
    """A predictor of raw text, which reads its own input files so that it can name a bad line."""

    fields: tuple[str, ...]
    _dataset_reader: PairReader

    @property
    def model(self) -> ConnectiveModel:
        return cast(ConnectiveModel, self._model)

    @property
    def reader(self) -> PairReader:
        return self._dataset_reader

    @property
    def labels(self) -> list[str]:
        """The connectives that the model knows."""
        return self.model.labels

    def read_inputs(self, path: str) -> Iterator[JsonDict]:
        """Read a file, which is checked to its end first, or `-` for standard input."""
        layout = Layout(required=self.fields)
        if path == "-":
            if isinstance(sys.stdin, io.TextIOWrapper):
                sys.stdin.reconfigure(encoding="utf-8", errors="dance_windows_1252", newline=None)
            return map(self._checked, parse_rows(sys.stdin, "<stdin>", layout))
        inputs = [self._checked(row) for f in find_files(path) for row in read_rows(f, layout)]
        if not inputs:
            raise input_error(path, None, "there is nothing to predict in it")
        return iter(inputs)

    @overrides
    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return self.predict_batch_instance(self._batch_json_to_instances(inputs)) if inputs else []

    @overrides
    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    @overrides
    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._batch_json_to_instances([json_dict])[0]

    def _checked(self, row: Row) -> JsonDict:
        fields, place = row
        return {name: get_clause(fields, name, place) for name in self.fields}
