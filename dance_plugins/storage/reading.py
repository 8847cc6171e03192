"""Reading text as people save it, and writing files atomically."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from dance_plugins.errors import input_error

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[..., Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_SNIFFED_BYTES = 4096


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error("dance_windows_1252", _read_as_windows_1252)


def _detect_encoding(head: bytes) -> str | None:
    """Name the encoding of a file that starts with `head`, or None if it is not text."""
    for marks, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(marks):
            return encoding
    if b"\0" not in head:
        return "utf-8-sig"
    # English in UTF-16 has a zero in nearly every second byte, and few in the others.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > 0.4 * len(head) and min(even, odd) < 0.05 * len(head):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


@contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[IO[str]]:
    """Stream a text file, whatever its compression, encoding and line ends.

    gzip, bzip2 and xz are known by their content. The text is UTF-8, UTF-16 or UTF-32; bytes that
    are not valid UTF-8 are read as Windows-1252, which also suits a file pasted together from both.
    A fault in opening or reading the file becomes a `DanceError` that names it.
    """
    try:
        with Path(path).open("rb") as binary, decode_text(binary, path) as file:
            yield file
    except OSError as error:
        raise input_error(path, None, f"cannot be read ({error.strerror or error})") from error


@contextmanager
def decode_text(
    binary: Any, path: str | os.PathLike[str], newline: str | None = None
) -> Iterator[IO[str]]:
    """`open_text` for a binary stream that is named `path`. With `newline=""`, line ends stay."""
    try:
        with ExitStack() as stack:
            stream: Any = binary if hasattr(binary, "peek") else io.BufferedReader(binary)
            for magic, decompress in _DECOMPRESSORS.items():
                if stream.peek(8).startswith(magic):
                    stream = io.BufferedReader(stack.enter_context(decompress(stream)))
                    break
            encoding = _detect_encoding(stream.peek(_SNIFFED_BYTES)[:_SNIFFED_BYTES])
            if encoding is None:
                raise input_error(path, None, "this is not a text file; save it as UTF-8 text")
            errors = "dance_windows_1252" if encoding == "utf-8-sig" else "strict"
            yield stack.enter_context(io.TextIOWrapper(stream, encoding, errors, newline))
    except UnicodeDecodeError as error:
        raise input_error(path, None, "unknown or damaged encoding; save it as UTF-8") from error
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise input_error(path, None, f"the compressed data is damaged ({error})") from error
    except OSError as error:
        raise input_error(path, None, f"cannot be read ({error.strerror or error})") from error


def checksum(path: Path) -> str:
    """The SHA-256 of a file, or one over the names and contents of a folder's files."""
    if path.is_dir():
        listing = (f"{p.name} {checksum(p)}\n" for p in sorted(path.iterdir()))
        return hashlib.sha256("".join(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
