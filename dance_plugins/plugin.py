"""The module that `.allennlp_plugins` names. Importing it registers everything."""

import importlib
import os
import pkgutil
import warnings

from dance_plugins.errors import DanceError

# Jsonnet's `std.extVar` has no default, and AllenNLP loads plugins before it reads a config.
_CONFIG_DEFAULTS = {
    "DANCE_DATASET": "sample",
    "DANCE_PRESET": "default",
    "DANCE_BENEPAR_MODEL": "benepar_en3",
    "DANCE_TRANSFORMER": "distilbert/distilroberta-base",
}


def _register() -> None:
    for name, default in _CONFIG_DEFAULTS.items():
        os.environ[name] = os.environ.get(name) or default
    # PyTorch Geometric and AllenNLP raise these, and users can do nothing about them.
    warnings.filterwarnings("ignore", r"`torch\.(jit\.script|cuda\.amp\.)", FutureWarning)
    try:
        importlib.import_module("dance_plugins.compat").apply()
        for name in ("data", "encoders", "models", "predictors"):
            package = importlib.import_module(f"dance_plugins.{name}")
            for module in pkgutil.iter_modules(package.__path__):
                importlib.import_module(f"{package.__name__}.{module.name}")
    except ModuleNotFoundError as error:
        # AllenNLP would only log this one, and then fail on an unknown type in the config.
        raise DanceError(f"{error.name} is not installed. Run: dance setup") from error


_register()
