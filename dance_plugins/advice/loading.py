"""Making an advisor from the shipped models, or from any trained ones."""

import os
from collections.abc import Mapping, Sequence

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.lexicon import SENSES
from dance_plugins.errors import input_error
from dance_plugins.inference.exported import load_exported
from dance_plugins.inference.loading import load_predictor
from dance_plugins.inference.scorer import Calibration, Model, PredictorModel, Scorer
from dance_plugins.storage.bundled import PRETRAINED, pretrained_archive
from dance_plugins.storage.versioned import read_stored

CALIBRATION_FILE = PRETRAINED / "calibration.json"
CALIBRATION_FORMAT = "dance-calibration", 1
DEFAULT_ARCHIVES = {unit: pretrained_archive(unit) for unit in SENSES}


def load_advisor(*archives: str | os.PathLike[str], cuda_device: int | None = None) -> Advisor:
    """Load the default advisor, or one made of a model for clauses, one for sentences, or both."""
    return advisor_from(archives, cuda_device) if archives else default_advisor(cuda_device)


def default_advisor(cuda_device: int | None = None) -> Advisor:
    """It starts fastest on the CPU, so it takes a GPU only when it is given one."""
    calibrations = read_stored(CALIBRATION_FILE, *CALIBRATION_FORMAT)
    models: Mapping[str, Model]
    if cuda_device is None or cuda_device < 0:
        models = load_exported(DEFAULT_ARCHIVES)
    else:
        models = {
            unit: PredictorModel(load_predictor(archive, cuda_device=cuda_device))
            for unit, archive in DEFAULT_ARCHIVES.items()
        }
    return Advisor(
        {u: Scorer(model, Calibration(**calibrations[u])) for u, model in models.items()}
    )


def advisor_from(
    archives: Sequence[str | os.PathLike[str]], cuda_device: int | None = None
) -> Advisor:
    """Each model judges clauses or sentences, whichever more of its labels belong to."""
    scorers = {}
    for archive in archives:
        if not os.path.exists(archive):  # noqa: PTH110
            raise input_error(archive, None, "there is no such model archive")
        predictor = load_predictor(archive, cuda_device=cuda_device)
        labels = getattr(predictor, "labels", [])
        known = {u: [k for k in labels if k in senses] for u, senses in SENSES.items()}
        unit = max(known, key=lambda unit: len(known[unit]))
        if len({SENSES[unit][label] for label in known[unit]}) < 2:
            cause = f"advice needs connectives of two relations, and the labels are {labels}"
            raise input_error(archive, None, cause)
        if unit in scorers:
            raise input_error(archive, None, f"an earlier model judges {unit} already")
        scorers[unit] = Scorer(PredictorModel(predictor))
    return Advisor(scorers)
