"""The overwrite policy for the output files of every command.

An existing file is replaced only with `--force`, or if DAnCE wrote it and it has not changed since.
An input is never replaced. To recognize its own files, DAnCE keeps a checksum of each in the cache.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dance_plugins.errors import DanceError, input_error
from dance_plugins.settings import cache_dir
from dance_plugins.storage.blob_cache import BlobCache
from dance_plugins.storage.reading import checksum
from dance_plugins.storage.writing import atomic_path

StrPath = str | os.PathLike[str]
Content = str | bytes | Callable[[Path], object]
"""Text, bytes, or a function that writes to the path that it is given."""


class Outputs:
    """Checks and writes the output files of one command.

    # Parameters

    inputs : `Iterable[StrPath]`, optional (default = `()`)
        The files that the command reads. They are not replaced even with `force`.
    force : `bool`, optional (default = `False`)
        Whether to replace files that somebody else made or changed.
    remedy : `str`, optional (default = `"add --force to replace it"`)
        How the error message tells the user to replace such a file.
    """

    def __init__(
        self,
        inputs: Iterable[StrPath] = (),
        force: bool = False,
        remedy: str = "add --force to replace it",
    ) -> None:
        self._inputs = {_identity(Path(path)) for path in inputs} - {None}
        self._force, self._remedy = force, remedy
        self._written = BlobCache(cache_dir() / "outputs-v1.sqlite", "outputs")

    def check(self, *paths: StrPath) -> None:
        """Raise a `DanceError` for the first path that may not or cannot be written."""
        for path in map(Path, paths):
            with naming(path):
                if cause := self._obstacle(path):
                    raise input_error(path, None, cause)

    def is_unchanged_output(self, path: Path) -> bool:
        return path.is_file() and bool(self._written.get([_key(path, path)]))

    def write(self, contents: Mapping[Path, Content]) -> None:
        """Write a set of files. If one of them cannot be written, none is replaced."""
        with self.staging(*contents) as scratches:
            for (path, content), scratch in zip(contents.items(), scratches, strict=True):
                with naming(path):
                    if callable(content):
                        content(scratch)
                    else:
                        scratch.write_bytes(
                            content.encode() if isinstance(content, str) else content
                        )

    @contextmanager
    def staging(self, *paths: StrPath) -> Iterator[list[Path]]:
        """Yield a temporary path for each of `paths`, and move the files into place afterwards."""
        self.check(*paths)
        with ExitStack() as stack:
            scratches = []
            for path in paths:
                with naming(path):
                    scratches.append(stack.enter_context(atomic_path(path)))
            yield scratches
            self.check(*paths)  # The user may have saved a file while the command ran.
            self.remember(dict(zip(map(Path, paths), scratches, strict=True)))

    def remember(self, scratches: Mapping[Path, Path]) -> None:
        """Record the checksum of each temporary file as DAnCE's output for its target path."""
        files = {path: scratch for path, scratch in scratches.items() if scratch.is_file()}
        self._written.put({_key(path, scratch): b"" for path, scratch in files.items()})

    def _obstacle(self, path: Path) -> str | None:
        if path.is_dir():
            return "this is a folder, but the output must be a file"
        if path.exists() and not path.is_file():  # Writing to a device or a pipe destroys no data.
            return None
        if _identity(path) in self._inputs:
            return "this is an input, and is never written over; choose another name"
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            return f"cannot be written, as {folder} is not a writable folder"
        if self._force or not path.exists():
            return None
        if not path.stat().st_mode & stat.S_IWUSR:
            return f"this file is read-only; choose another name, or {self._remedy}"
        if path.stat().st_size and not self.is_unchanged_output(path):
            cause = "this file exists, and DAnCE did not write it or it has been changed since"
            return f"{cause}; choose another name, or {self._remedy}"
        return None


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """Convert a write failure to an error that names the output instead of its temporary file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: StrPath, error: OSError) -> DanceError:
    return input_error(path, None, f"cannot be written ({error.strerror or error})")


def _identity(path: Path) -> tuple[int, int] | None:
    """Return the device and inode, which are the same for all names of a file, including links."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _key(path: Path, content: Path) -> bytes:
    return hashlib.sha256(os.fsencode(path.resolve()) + checksum(content).encode()).digest()
