"""JSON files that carry the name and the version of their format."""

import json
from pathlib import Path
from typing import Any

from dance_plugins.errors import input_error
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.writing import atomic_write


def write_stored(
    path: Path, name: str, version: int, content: dict[str, Any], indent: int | None = 2
) -> None:
    with atomic_write(path) as file:
        file.write(stored_text(name, version, content, indent))


def stored_text(name: str, version: int, content: dict[str, Any], indent: int | None = 2) -> str:
    stored = {"format": name, "format_version": version} | content
    return json.dumps(stored, indent=indent, separators=None if indent else (",", ":")) + "\n"


def read_json(path: Path) -> Any:
    with open_text(path) as file:
        try:
            return json.load(file)
        except json.JSONDecodeError as error:
            raise input_error(path, error.lineno, f"not valid JSON ({error.msg})") from None
        except (ValueError, RecursionError) as error:
            raise input_error(path, None, f"not valid JSON ({error})") from None


def read_stored(path: Path, name: str, version: int) -> dict[str, Any]:
    """Read a JSON file in the format `name`, rejecting format versions newer than `version`."""
    content = read_json(path)
    if not isinstance(content, dict) or content.pop("format", None) != name:
        raise input_error(path, None, f"this is not a {name} file")
    found = content.pop("format_version", None)
    if not isinstance(found, int) or found > version:
        cause = f"the file has format {found}, and this release reads up to {version}"
        raise input_error(path, None, f"{cause}; upgrade DAnCE")
    return content
