"""DAnCE predicts the connective that joins two clauses or sentences.

Importing this package is cheap: AllenNLP, PyTorch and spaCy load only when they are used.
"""

import os
from typing import TYPE_CHECKING, Any

from dance_plugins.errors import DanceError

if TYPE_CHECKING:
    from dance_plugins.advice.advisor import Advisor

__version__ = "0.1.0"
__all__ = ["DanceError", "load_advisor", "load_predictor"]


def load_advisor(*archives: str | os.PathLike[str], cuda_device: int | None = None) -> "Advisor":
    """Load the default advisor, or one made of a model for clauses, one for sentences, or both."""
    from dance_plugins.advice.loading import advisor_from, default_advisor

    return advisor_from(archives, cuda_device) if archives else default_advisor(cuda_device)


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
