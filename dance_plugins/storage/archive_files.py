"""What DAnCE adds to a model archive: a format version, and the local files its config names."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from dance_plugins.errors import input_error
from dance_plugins.settings import VERSION
from dance_plugins.storage.writing import atomic_write

ARCHIVE_FORMAT_VERSION = 1
FOLDER = "dance"
_MANIFEST = "manifest.json"


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*"))
    else:
        shutil.copyfile(source, target)


def keep_in_archive(
    source: str, serialization_dir: str | None, store: Callable[[Path, Path], None] = _copy
) -> str:
    """Return where to load `source` from, such that the archive works when `source` is gone.

    In training, a local file or folder is stored in the run's folder, which is archived. When an
    archive is loaded, that copy is found under the same name. Load it at once: AllenNLP removes
    the unpacked archive. Anything else, such as the name of a model on a hub, is returned as it is.
    """
    local = Path(source).expanduser()
    if serialization_dir is None:
        return str(local) if local.exists() else source
    kept = Path(serialization_dir, FOLDER, hashlib.sha256(source.encode()).hexdigest()[:16])
    if not kept.exists() and local.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=serialization_dir, prefix=".") as scratch:
            store(local, Path(scratch, kept.name))
            try:
                Path(scratch, kept.name).rename(kept)
            except OSError:
                if not kept.exists():  # Otherwise another process of the run was faster.
                    raise
    return str(kept) if kept.exists() else source


def write_manifest(serialization_dir: str | os.PathLike[str]) -> None:
    with atomic_write(Path(serialization_dir, FOLDER, _MANIFEST)) as file:
        json.dump({"format_version": ARCHIVE_FORMAT_VERSION, "dance_version": VERSION}, file)


def check_manifest(unpacked: str, archive: str | os.PathLike[str]) -> None:
    """Refuse a format from a later release. Archives of other plugins have no manifest."""
    path = Path(unpacked, FOLDER, _MANIFEST)
    version = json.loads(path.read_bytes())["format_version"] if path.is_file() else 0
    if version > ARCHIVE_FORMAT_VERSION:
        raise input_error(
            archive,
            None,
            f"the archive has format {version}, and this release reads up to "
            f"{ARCHIVE_FORMAT_VERSION}; upgrade DAnCE",
        )
