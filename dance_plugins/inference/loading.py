"""Loading an archive through AllenNLP."""

import os
from typing import Any


def load_predictor(
    archive: str | os.PathLike[str], name: str = "connective", cuda_device: int | None = None
) -> Any:
    """Load a trained model as the predictor `connective` or `clause_vector`.

    It runs on the first GPU if there is one, unless `cuda_device` names another, or -1 for the CPU.
    """
    import dance_plugins.plugin  # noqa: F401, I001 (first, since it explains a missing AllenNLP)
    import torch
    from allennlp.predictors import Predictor

    if cuda_device is None:
        cuda_device = 0 if torch.cuda.is_available() else -1
    return Predictor.from_path(os.fspath(archive), name, cuda_device, import_plugins=False)
