"""Errors that users can mend. Commands print their message and no traceback."""

import os
import re

USE_START_FROM = (
    "To fine-tune, set start_from:: 'model.tar.gz' in the config, which matches words, relations "
    "and labels by name."
)
# What could move a terminal's cursor, reorder a line, or make XML malformed.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """A user's text on one line, with each control character spelled out."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


class DanceError(Exception):
    """A fault in the input or the set-up. The message says what to do next."""


def input_error(path: str | os.PathLike[str], line: int | None, cause: str) -> DanceError:
    """Build the error for a fault in a file, in the form `path:line: cause`."""
    place = os.fspath(path) if line is None else f"{os.fspath(path)}:{line}"
    return DanceError(printable(f"{place}: {cause}"))


def as_user_error(error: Exception, name: str) -> DanceError:
    """Describe any error that arose in the work on the document `name`."""
    if isinstance(error, DanceError):
        return error
    cause = f"DAnCE failed on this document ({type(error).__name__}: {error}); please report this"
    return input_error(name, None, cause)


def describe_os_error(error: OSError) -> str:
    if error.strerror is None:
        return printable(str(error))
    return printable(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)


def close_broken_stdout() -> None:
    """Python would complain of the broken pipe once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
