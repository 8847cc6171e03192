"""Errors that users can mend. Commands print their message and no traceback."""

import os


class DanceError(Exception):
    """A fault in the input or the set-up. The message says what to do next."""


def input_error(path: str | os.PathLike[str], line: int | None, cause: str) -> DanceError:
    """Build the error for a fault in a file, in the form `path:line: cause`."""
    place = os.fspath(path) if line is None else f"{os.fspath(path)}:{line}"
    return DanceError(f"{place}: {cause}")
