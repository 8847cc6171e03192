"""Published files: in `DANCE_DATA_DIR`, or downloaded into the cache and checked."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dance_plugins.errors import DanceError
from dance_plugins.settings import cache_dir, data_dir
from dance_plugins.storage.reading import checksum

logger = logging.getLogger(__name__)

GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Published:
    """Files of one commit of a repository on GitHub."""

    folder: str
    """Where they lie in the data folder, and in the cache."""
    location: str
    """`owner/repository/commit/path`."""
    checksums: Mapping[str, str]
    """The SHA-256 of each file, by name."""

    def file(self, name: str, local_name: str | None = None) -> Path:
        if folder := data_dir():
            path = folder / self.folder / (local_name or name)
            if path.is_file():
                if checksum(path) != self.checksums[name]:
                    logger.warning("%s differs from the published file, so scores will too", path)
                return path
            logger.warning("%s does not exist; using the published file", path)
        return self.download(name, local_name)

    def download(self, name: str, local_name: str | None = None) -> Path:
        """Fetch a file, unless the cache has it whole."""
        import pooch

        url, path = f"{GITHUB}/{self.location}/{name}", Path(self.folder, local_name or name)
        target = cache_dir() / path
        pooch.get_logger().setLevel(logging.WARNING)
        fetch = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        advice = f"Save it as {path} in a folder, and set DANCE_DATA_DIR to that folder."
        try:
            pooch.retrieve(url, self.checksums[name], target.name, target.parent, downloader=fetch)
        except OSError as error:
            raise DanceError(f"cannot download {url} ({error}). {advice}") from error
        except ValueError as error:
            raise DanceError(f"{url} came with the wrong SHA-256. {advice}") from error
        return target
