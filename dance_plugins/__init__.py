"""DAnCE predicts the connective that joins two clauses or sentences.

Importing this package is cheap: AllenNLP, PyTorch and spaCy load only when they are used.
"""

import os
from typing import Any

from dance_plugins.errors import DanceError

__version__ = "0.1.0"
__all__ = ["DanceError", "load_predictor"]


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
