"""The predictor of the fault tagger."""

import numpy as np
import torch
from allennlp.common import JsonDict
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides
from torch.nn.utils.rnn import pad_sequence

from dance_plugins.data.fault_reader import FaultReader
from dance_plugins.errors import DanceError
from dance_plugins.predictors.text_predictor import PREDICTION_FORMAT_VERSION
from dance_plugins.tasks.faults.tags import TAGS, Tag
from dance_plugins.tasks.pieces import PieceSplitter

_MIN_PROBABILITY = 0.1


@Predictor.register("linking_faults")
class FaultPredictor(Predictor):
    """Lists the probable linking faults of the paragraph in the field `text`.

    Each of the `faults` has a `tag`, a `probability` of at least 0.1, and the `offset` of the word
    after the fault. The probabilities reflect the high rate of faults in training.

    It takes the arguments of AllenNLP's `Predictor`.

    Registered as a `Predictor` with the name "linking_faults".
    """

    _dataset_reader: FaultReader

    @property
    def reader(self) -> FaultReader:
        """The model's dataset reader."""
        return self._dataset_reader

    @property
    def model(self) -> Model:
        """The trained fault tagger."""
        return self._model

    @property
    def splitter(self) -> PieceSplitter:
        return self._dataset_reader.splitter

    def predict(self, text: str) -> JsonDict:
        """Return a dictionary with the `text`, its `faults` and the `format_version`.

        # Parameters

        text : `str`
            The paragraph to check.
        """
        return self.predict_json({"text": text})

    @overrides
    def predict_json(self, inputs: JsonDict) -> JsonDict:
        if not isinstance(text := inputs.get("text"), str) or not text.strip():
            raise DanceError('"text": expected a paragraph')
        splitter = self.splitter
        ids, starts = splitter.split(text)
        rows = [row for w in splitter.windows(ids) for row in self.probabilities(w.ids)[w.kept]]
        faults = [
            {"offset": start, "tag": tag.value, "probability": float(probability)}
            for start, row in zip(starts, rows, strict=True)
            for tag, probability in zip(TAGS, row, strict=True)
            if tag != Tag.NONE and probability >= _MIN_PROBABILITY
        ]
        return inputs | {"faults": faults, "format_version": PREDICTION_FORMAT_VERSION}

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return list(map(self.predict_json, inputs))

    def probabilities(self, ids: list[int]) -> np.ndarray:
        """Return the tag probabilities for one window, with the shape (pieces, tags)."""
        return self.batch_probabilities([torch.tensor(ids)])[0].numpy()

    @torch.no_grad()
    def batch_probabilities(self, windows: list[torch.Tensor]) -> list[torch.Tensor]:
        """Return the (pieces, tags) probabilities of each window of word piece ids."""
        device = next(self._model.parameters()).device
        masks = [torch.ones_like(ids, dtype=torch.bool) for ids in windows]
        ids, mask = (pad_sequence(each, batch_first=True).to(device) for each in (windows, masks))
        rows = self._model(ids, mask)["probabilities"].cpu()
        return [own[: len(window)] for own, window in zip(rows, windows, strict=True)]
