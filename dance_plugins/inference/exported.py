"""Heads on one frozen transformer, run by ONNX Runtime, with no AllenNLP and no PyTorch."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from dance_plugins.corpora.cloze import ClozeWriter
from dance_plugins.corpora.pair import Pair
from dance_plugins.errors import DanceError
from dance_plugins.inference.scorer import Probabilities, softmax
from dance_plugins.settings import cache_dir
from dance_plugins.storage.reading import checksum

GRAPH, TOKENIZER, HEADS = "model.onnx", "tokenizer.json", "heads.json"
# Raise it with any change to what `export` writes.
_VERSION = 1
# English prose stays well under this. It bounds what any other text can cost.
_MAX_PIECES = 384


class ExportedHead:
    def __init__(
        self, name: str, session: Any, tokenizer: Any, settings: Mapping[str, Any]
    ) -> None:
        self.labels: list[str] = settings["labels"]
        self._name, self._session = name, session
        self._writer = ClozeWriter(
            tokenizer, settings["blank_id"], _MAX_PIECES, settings["join"], settings["context"]
        )

    def probabilities(self, pair: Pair) -> Probabilities:
        ids = np.array(self._writer.write([pair]))
        inputs = {"ids": ids, "blank": np.flatnonzero(ids == self._writer.blank_id)}
        (logits,) = self._session.run([self._name], inputs)
        return dict(zip(self.labels, softmax(logits[0].astype(float)).tolist(), strict=True))


def load_exported(archives: Mapping[str, Path]) -> dict[str, ExportedHead]:
    """Each archive's head, by name. The first call on a machine exports them into the cache."""
    import onnxruntime
    from tokenizers import Tokenizer

    folder = prepare(archives)
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Threads that spin while they wait would slow down the other requests.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        heads = json.loads((folder / HEADS).read_bytes())
    except Exception as error:  # Both libraries raise nothing more particular.
        raise DanceError(
            f"{folder} is damaged ({error}); delete it, and it is made anew"
        ) from error
    return {name: ExportedHead(name, session, tokenizer, heads[name]) for name in archives}


def prepare(archives: Mapping[str, Path]) -> Path:
    identity = json.dumps([_VERSION, {name: checksum(path) for name, path in archives.items()}])
    folder = cache_dir() / f"exported-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _export(archives, folder)
    except OSError as error:
        advice = "set DANCE_CACHE_DIR to a folder with 1 GB of room"
        raise DanceError(f"cannot write to {folder.parent} ({error.strerror}); {advice}") from error
    return folder


def _export(archives: Mapping[str, Path], folder: Path) -> None:
    """In a process of its own, which gives back the memory that PyTorch takes."""
    print("Preparing the adviser's model, once: 600 MB to download, and a minute.", file=sys.stderr)
    named = [f"{name}={path}" for name, path in archives.items()]
    command = [sys.executable, "-m", "dance_plugins.inference.export", str(folder), *named]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        last_lines = result.stderr.strip().rpartition("error: ")[2].splitlines()[-3:]
        raise DanceError(
            " ".join(last_lines) or "the export was killed, perhaps for lack of memory"
        )
