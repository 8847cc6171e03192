"""`dance setup`: install what pip cannot install with the package."""

import argparse
import importlib
import importlib.metadata
import importlib.util
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from dance_plugins.errors import DanceError
from dance_plugins.settings import DEFAULT_SPACY_MODEL, DEFAULT_VECTORS

# AllenNLP's pins would replace PyTorch with a release that drives no current GPU. What the two
# really need is in setup.py.
_WITHOUT_DEPENDENCIES = {"allennlp": "2.10.1", "benepar": "0.2.0"}
_DISTRIBUTION = "dance-plugins"
_TRIAL = """
import allennlp.commands
from dance_plugins import load_predictor
from dance_plugins.storage.bundled import pretrained_archive
load_predictor(pretrained_archive("dance_ga")).predict("I stayed in.", "It was raining.")
"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "setup",
        help="install AllenNLP, benepar and the spaCy models",
        description="Install what is missing into this Python environment.",
    )
    parser.add_argument("--benepar", action="store_true", help="also download benepar_en3")
    parser.add_argument(
        "--spacy-model", default=DEFAULT_SPACY_MODEL, metavar="NAME", help="also install this one"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    if missing := _missing_requirements():
        _pip_install(*missing)
    for name, version in _WITHOUT_DEPENDENCIES.items():
        if _installed_version(name) != version:
            _pip_install("--no-deps", f"{name}=={version}")
    for model in dict.fromkeys([DEFAULT_SPACY_MODEL, DEFAULT_VECTORS, arguments.spacy_model]):
        if _installed_version(model) is None:
            _install_spacy_model(model)
    if arguments.benepar:
        _download_benepar()
    _load_a_model()
    print("DAnCE is ready.")
    return 0


def _installed_version(name: str) -> str | None:
    importlib.invalidate_caches()
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None


def _missing_requirements() -> list[str]:
    declared = (
        importlib.metadata.requires(_DISTRIBUTION) if _installed_version(_DISTRIBUTION) else []
    )
    return [
        requirement
        for requirement in declared or []
        if ";" not in requirement and not _installed_version(re.split(r"[^\w.-]", requirement)[0])
    ]


def _succeeds(*command: str, quiet: bool = False) -> bool:
    return subprocess.run(command, capture_output=quiet, check=False).returncode == 0


def _pip_install(*arguments: str) -> None:
    if importlib.util.find_spec("pip") is not None:
        command = [sys.executable, "-m", "pip", "install", *arguments]
    elif uv := shutil.which("uv"):
        command = [uv, "pip", "install", "--python", sys.executable, *arguments]
    else:
        raise DanceError(f"there is neither pip nor uv. Run: {sys.executable} -m ensurepip")
    if not _succeeds(*command):
        raise DanceError(f"this failed; mend the cause above and run it again: {' '.join(command)}")


def _load_a_model() -> None:
    """In a new process, which sees all that has just been installed."""
    print("Trying a model...", flush=True)
    if not _succeeds(sys.executable, "-c", _TRIAL):
        raise DanceError("all is installed, but a model does not load; the cause is above")


def _install_spacy_model(name: str) -> None:
    """From spaCy's makers, or else from conda-forge. Copies on PyPI are not theirs."""
    print(f"Downloading {name}...", flush=True)
    if _succeeds(sys.executable, "-m", "spacy", "download", name, quiet=True):
        return
    print("spaCy's download failed; trying conda-forge...", flush=True)
    if not _install_from_conda_forge(name):
        raise DanceError(
            f"cannot download the spaCy model {name}. To see why, run: python -m spacy download "
            f"{name}. With micromamba, mamba or conda on PATH, `dance setup` tries conda-forge too."
        )


def _install_from_conda_forge(name: str) -> bool:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return False
    release = ".".join(importlib.metadata.version("spacy").split(".")[:2])
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel=conda-forge"]
        package = f"spacy-model-{name}={release}"
        if not _succeeds(conda, "create", *options, f"--prefix={prefix}", package):
            return False
        metadata = next(prefix.rglob(f"{name}-*.dist-info"), None)
        if metadata is None:
            return False
        # The metadata goes last: it is what marks the model as installed.
        for folder in (metadata.with_name(name), metadata):
            target = Path(sysconfig.get_path("purelib"), folder.name)
            shutil.copytree(folder, target, dirs_exist_ok=True)
    return True


def _download_benepar() -> None:
    importlib.invalidate_caches()
    import benepar

    if not benepar.download("benepar_en3"):
        raise DanceError(
            "cannot download benepar_en3. Try again with a connection, or train a parser with: "
            "python -m dance_plugins.syntax.benepar_training"
        )
