"""What comes with the package: the configs, the sample and the trained models."""

from pathlib import Path

PRETRAINED = Path(__file__).parent / "pretrained"
PRETRAINED_MODELS = ("dance_ga", "clauses", "sentences")


def bundled_folder(name: str) -> Path:
    """A folder that lies beside the package in a checkout, and in it in a wheel."""
    package = Path(__file__).parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name


def pretrained_archive(name: str) -> Path:
    return PRETRAINED / f"{name}.tar.gz"
