"""The configs and the sample, which lie beside the package in a checkout and in it in a wheel."""

from pathlib import Path


def bundled_folder(name: str) -> Path:
    package = Path(__file__).parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name
