"""Unpacks a model archive, checking its paths and its gzip checksum."""

import gzip
import os
import tarfile
import zlib
from pathlib import Path

from dance_plugins.errors import input_error
from dance_plugins.storage.archive_files import format_version


def unpack(path: str | os.PathLike[str], folder: str) -> None:
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                inside = Path(folder, member.name).resolve().is_relative_to(Path(folder).resolve())
                if not inside or not (member.isfile() or member.isdir()):
                    cause = f"refused: {member.name!r} is not a plain file inside the archive"
                    raise input_error(path, None, cause)
                archive.extract(member, folder, filter="data")
            while stream.read(1 << 20):  # gzip verifies the checksum only at the end of the stream.
                pass
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise input_error(path, None, f"not a model archive, or damaged ({error})") from error
    if not Path(folder, "config.json").is_file():
        raise input_error(path, None, "not a model archive: it has no config.json")
    format_version(folder, path)
