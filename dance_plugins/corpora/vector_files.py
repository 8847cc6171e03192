"""Word vectors in the text formats of GloVe and word2vec, or in word2vec's binary format."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dance_plugins.errors import input_error
from dance_plugins.storage.reading import open_text

_OTHER_FORMATS = {
    b"PK\x03\x04": "this is a zip archive; unpack it, and name one of the files in it",
    b"\xba\x16\x4f\x2f": "this is a fastText model; name the .vec file that comes with it",
}
_CONTROL = re.compile(rb"[\x00-\x08\n]")
_MAX_MAGNITUDE = 1e6


def read_vector_file(path: Path) -> tuple[list[str], np.ndarray]:
    """Return the words and their (num_words, dim) vectors. A `.bin` or `.bin.gz` file is binary."""
    with path.open("rb") as file:
        if advice := _OTHER_FORMATS.get(file.read(4)):
            raise input_error(path, None, advice)
    entries = list(_binary_entries(path) if ".bin" in path.suffixes else _text_entries(path))
    if not entries:
        raise input_error(path, None, "there are no word vectors in it")
    return [word for word, _ in entries], np.stack([vector for _, vector in entries])


def _text_entries(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    dim = 0
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            fields = line.rstrip().replace("\t", " ").split(" ")
            if not line.strip():
                continue
            if not dim and len(fields) == 2 and all(field.isdecimal() for field in fields):
                dim = int(fields[1])  # word2vec's header.
                continue
            dim = dim or len(fields) - 1
            # A word may contain spaces (GloVe has ". . ."), but its last part is then not a number.
            word, numbers = fields[:-dim], _to_numbers(fields[-dim:])
            too_many = len(word) > 1 and "." in word[-1] and _to_numbers(word[-1:]) is not None
            if not word or numbers is None or too_many:
                raise input_error(path, number, f"expected a word and {dim or 'its'} numbers")
            yield " ".join(word), numbers


def _to_numbers(fields: list[str]) -> np.ndarray | None:
    try:
        numbers = np.array(fields, dtype=np.float32)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _binary_entries(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the entries of a binary word2vec file.

    A space terminates each word, so a word that contains a space can only be detected by the
    corrupt data that follows it.
    """
    fault = "not a complete word2vec file in the binary format"
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        start = data.index(b"\n")
        count, dim = map(int, data[:start].split())
        if dim < 1:
            raise ValueError(dim)
        for number in range(1, count + 1):
            space = data.index(b" ", start)
            word = data[start:space].strip(b"\n")
            vector = np.frombuffer(data, dtype="<f4", count=dim, offset=space + 1)
            start = space + 1 + 4 * dim
            is_past_end = number == count and data[start:].strip()
            if is_past_end or _CONTROL.search(word) or not (abs(vector) < _MAX_MAGNITUDE).all():
                cause = f"entry {number:,} is corrupt, which happens if a word contains a space"
                raise input_error(path, None, f"{cause}; save the vectors in the text format")
            yield word.decode(errors="replace"), vector
    except (ValueError, OverflowError, EOFError, OSError, zlib.error) as error:
        raise input_error(path, None, fault) from error
