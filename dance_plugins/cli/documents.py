"""Helpers for the commands that read many documents."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dance_plugins.errors import DanceError, as_user_error, input_error, printable


def expand_documents(name: str, faults: list[DanceError]) -> list[str]:
    """Return the documents in the folder `name`, or `[name]` if it is not a folder.

    Files of other types are skipped with a note on standard error. Errors are added to `faults`.
    """
    from dance_plugins.text.files import documents_in
    from dance_plugins.text.formats import ESSAY_SUFFIXES

    if name == "-" or not Path(name).is_dir():
        return [name]
    documents, others = documents_in(Path(name), faults.append)
    kinds = ", ".join(ESSAY_SUFFIXES)
    for other in others:
        print(
            printable(f"dance: {other}: left out; the supported types are {kinds}"), file=sys.stderr
        )
    if not documents:
        faults.append(input_error(name, None, f"there are no documents in it ({kinds})"))
    return [str(path) for path in documents]


@contextmanager
def collect_errors(faults: list[DanceError], name: str) -> Iterator[None]:
    """Add any error raised while processing a document to `faults`, so that others can proceed."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        faults.append(as_user_error(error, name))
