"""What comes with the package: the configs, the sample and the trained models."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
PRETRAINED = _PACKAGE / "pretrained"
PRETRAINED_MODELS = ("dance_ga", "clauses", "sentences")


def bundled_folder(name: str) -> Path:
    """A folder that lies beside the package in a checkout, and in it in a wheel."""
    installed = _PACKAGE / "_bundled" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def pretrained_archive(name: str) -> Path:
    return PRETRAINED / f"{name}.tar.gz"
