"""Loading an archive through AllenNLP."""

import os
from typing import Any

from dance_plugins.devices import choose_device


def load_predictor(
    archive: str | os.PathLike[str], name: str = "connective", cuda_device: int | None = None
) -> Any:
    """Load a trained model as the predictor `connective` or `clause_vector`.

    It runs on the first GPU if there is one, unless `cuda_device` names another, or -1 for the CPU.
    """
    import dance_plugins.plugin  # noqa: F401, I001 (first, since it explains a missing AllenNLP)
    from allennlp.predictors import Predictor

    device = choose_device(cuda_device)
    return Predictor.from_path(os.fspath(archive), name, device, import_plugins=False)
