"""Put the DAnCE model of books5 into the package: python -m research.recipes.small_model"""

import io
import sys
import tarfile
from pathlib import Path

import torch

from dance_plugins.experiments.runs import RunFolder
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.storage.writing import atomic_path

RUN = Path("runs/papers/books5/dance_ga/seed-13")
WORDS_WITH_OFFSETS = 10_000


def smaller_weights(saved: bytes, words: int) -> bytes:
    """Half precision, and the pretrained vector alone for all but the commonest `words`.

    A vocabulary lists its words by falling count. Rows of zeros take no room in the archive.
    """
    weights = torch.load(io.BytesIO(saved), map_location="cpu", weights_only=True)
    for name, tensor in weights.items():
        if name.endswith(".offsets"):
            tensor[words:] = 0
        if tensor.dtype == torch.float32:
            weights[name] = tensor.half()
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


if __name__ == "__main__":
    try:
        shrink(RunFolder(RUN).archive, pretrained_archive("dance_ga"))
    except OSError as error:
        sys.exit(f"error: {error}")
