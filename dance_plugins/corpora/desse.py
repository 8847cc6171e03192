"""DeSSE: clause pairs from student essays, by Gao, Huang and Passonneau (2021). MIT licence."""

import hashlib
import logging
import os
import shutil
import urllib.request
from http.client import HTTPException
from pathlib import Path

from dance_plugins.corpora.pair import Pair, make_pair
from dance_plugins.corpora.rows import Layout, read_rows
from dance_plugins.errors import DanceError
from dance_plugins.settings import cache_dir
from dance_plugins.storage.reading import checksum
from dance_plugins.storage.writing import atomic_path

logger = logging.getLogger(__name__)

_URL = (
    "https://raw.githubusercontent.com/serenayj/DeSSE/"
    "07862e5d90cb1e7691616d05e8c7c783b0f597f9/TextGraphs2021/"
)
_SHA256 = {
    "ANNESE_train_fix_5.csv": "03fd1a5ab5ec76d11f07379a3dc7f422df2694e22a923e0a17b9f508f498a84d",
    "ANNESE_test_fix_5.csv": "e5fd2d01d3f5248b98af21fa4c1ab3a5255bde1fa5b938b6f3500f21cf27f9ad",
    "ANNESE_train_fix_8.csv": "36e56f9f7ed573e5b61fc1c5cd34964b62b5309d827e8ece5f889956a907d053",
    "ANNESE_test_fix_8.csv": "0675c0c171eae31e28b77cae629f603c47c7f0df1fad0445c01551bfc685ae0d",
}
_LAYOUT = Layout(columns={"id": 0, "first": 1, "second": 2, "label": 3})
_ONE_IN_VALIDATION = 10


def read_desse(label_count: int, split: str) -> list[Pair]:
    """Read a split. DeSSE has no validation file, so a tenth of train's source sentences is."""
    part = "test" if split == "test" else "train"
    pairs = read_desse_file(_locate(f"ANNESE_{part}_fix_{label_count}.csv"))
    if split == "test":
        return pairs
    return [pair for pair in pairs if _in_validation(pair) == (split == "validation")]


def read_desse_file(path: str | os.PathLike[str]) -> list[Pair]:
    """Read DeSSE's own layout: no header, and ids of the form `<source sentence>_<n>`."""
    return [
        make_pair({"source": row.get("id", "").partition("_")[0], **row}, place)
        for row, place in read_rows(path, _LAYOUT)
    ]


def _in_validation(pair: Pair) -> bool:
    # A hash, so that DeSSE-5 and DeSSE-8 put a source sentence on the same side.
    digest = hashlib.sha256(str(pair.source).encode()).digest()
    return int.from_bytes(digest[:8]) % _ONE_IN_VALIDATION == 0


def _locate(name: str) -> Path:
    if folder := os.environ.get("DANCE_DATA_DIR"):
        path = Path(folder).expanduser() / "desse" / name
        if path.is_file():
            if checksum(path) != _SHA256[name]:
                logger.warning("%s differs from the published file, so scores will too", path)
            return path
        logger.warning("%s does not exist; using the published file", path)
    path = cache_dir() / "desse" / name
    if not path.is_file() or checksum(path) != _SHA256[name]:
        _download(name, path)
    return path


def _download(name: str, path: Path) -> None:
    url = _URL + name
    logger.info("downloading %s", url)
    advice = f"Save it as desse/{name} in a folder, and set DANCE_DATA_DIR to that folder."
    try:
        with atomic_path(path) as scratch:
            with urllib.request.urlopen(url, timeout=60) as response, scratch.open("wb") as file:
                shutil.copyfileobj(response, file)
            if checksum(scratch) != _SHA256[name]:
                raise DanceError(f"{url} came with the wrong SHA-256. {advice}")
    except (OSError, HTTPException) as error:
        raise DanceError(f"cannot download {url} ({error}). {advice}") from error
