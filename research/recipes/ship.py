"""Put trained models into the package: python -m research.recipes.ship NAME=ARCHIVE...

Their weights are stored in half precision, with matrices rounded further so that they compress.
"""

import io
import sys
import tarfile
from pathlib import Path
from typing import Any

import torch

from dance_plugins.inference.loading import (
    CALIBRATION_FILE,
    CALIBRATION_FORMAT,
    shipped_calibration,
)
from dance_plugins.nn.temperature import CALIBRATION
from dance_plugins.storage.bundled import PRETRAINED_MODELS, pretrained_archive
from dance_plugins.storage.versioned import write_stored
from dance_plugins.storage.writing import atomic_path

WORDS_WITH_OFFSETS = 10_000
# Of the ten bits of a matrix's mantissas, this many are rounded off. An error is at most 3.2%.
_DROPPED_BITS = 6


def smaller_weights(saved: bytes, words: int) -> bytes:
    """Convert weights to half precision, and zero the learned offsets of all but the top `words`.

    A vocabulary lists its words by decreasing count. Rows of zeros compress to almost nothing.
    """
    weights = torch.load(io.BytesIO(saved), map_location="cpu", weights_only=True)
    for name, tensor in weights.items():
        if name.endswith(".offsets"):
            tensor[words:] = 0
        if tensor.dtype == torch.float32 and not name.startswith(CALIBRATION):
            weights[name] = tensor.half()
        if weights[name].dtype == torch.float16 and tensor.dim() > 1:
            bits = weights[name].view(torch.int16) + (1 << _DROPPED_BITS - 1)
            weights[name] = (bits >> _DROPPED_BITS << _DROPPED_BITS).view(torch.float16)
    torch.save(weights, buffer := io.BytesIO())
    return buffer.getvalue()


def shrink(archive: Path, target: Path, words: int = WORDS_WITH_OFFSETS) -> None:
    with (
        tarfile.open(archive) as source,
        atomic_path(target) as scratch,
        tarfile.open(scratch, "w:gz") as small,
    ):
        for member in source:
            content = source.extractfile(member)
            if content is not None and member.name == "weights.th":
                weights = smaller_weights(content.read(), words)
                member.size, content = len(weights), io.BytesIO(weights)
            small.addfile(member, content)


def store_calibration(name: str, values: dict[str, Any]) -> None:
    write_stored(CALIBRATION_FILE, *CALIBRATION_FORMAT, shipped_calibration() | {name: values})


if __name__ == "__main__":
    for name, _, path in (argument.partition("=") for argument in sys.argv[1:]):
        if name not in PRETRAINED_MODELS or not Path(path).is_file():
            sys.exit(f"error: expected NAME=ARCHIVE, with a name among {PRETRAINED_MODELS}")
        shrink(Path(path), pretrained_archive(name))
