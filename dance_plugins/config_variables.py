"""The environment variables that the configs read. Jsonnet's `std.extVar` has no default."""

import os

from dance_plugins.data.pretrained import DEFAULT_TRANSFORMER

_DEFAULTS = {
    "DANCE_DATASET": "sample",
    "DANCE_PRESET": "default",
    "DANCE_BENEPAR_MODEL": "benepar_en3",
    "DANCE_TRANSFORMER": DEFAULT_TRANSFORMER,
}


def config_variables() -> dict[str, str]:
    return {name: os.environ.get(name) or default for name, default in _DEFAULTS.items()}
