"""Defaults, and the environment variables that change them."""

import os
from pathlib import Path

VERSION = "0.2.0"
DEFAULT_SPACY_MODEL = "en_core_web_md"
DEFAULT_BENEPAR_MODEL = "benepar_en3"
DEFAULT_TRANSFORMER = "distilbert/distilroberta-base"

_CONFIG_DEFAULTS = {
    "DANCE_DATASET": "sample",
    "DANCE_PRESET": "default",
    "DANCE_BENEPAR_MODEL": DEFAULT_BENEPAR_MODEL,
    "DANCE_TRANSFORMER": DEFAULT_TRANSFORMER,
}


def config_variables() -> dict[str, str]:
    """The variables that the configs read. Jsonnet's `std.extVar` has no default."""
    return {name: os.environ.get(name) or default for name, default in _CONFIG_DEFAULTS.items()}


def cache_dir() -> Path:
    """The user's cache: `DANCE_CACHE_DIR`, or `dance` in the usual cache folder."""
    if folder := os.environ.get("DANCE_CACHE_DIR"):
        return Path(folder).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dance"


def data_dir() -> Path | None:
    """Where named data is looked for first."""
    folder = os.environ.get("DANCE_DATA_DIR")
    return Path(folder).expanduser() if folder else None
