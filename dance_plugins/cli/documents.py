"""What the commands that read many documents share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dance_plugins.errors import DanceError, as_user_error, input_error, printable


def expand_documents(name: str, faults: list[DanceError]) -> list[str]:
    """Return the documents of a folder, or else `name` itself. Other files get a note."""
    from dance_plugins.text.files import documents_in
    from dance_plugins.text.formats import ESSAY_SUFFIXES

    if name == "-" or not Path(name).is_dir():
        return [name]
    documents, others = documents_in(Path(name), faults.append)
    kinds = ", ".join(ESSAY_SUFFIXES)
    for other in others:
        print(printable(f"dance: {other}: left out, as it is none of {kinds}"), file=sys.stderr)
    if not documents:
        faults.append(input_error(name, None, f"there are no documents in it ({kinds})"))
    return [str(path) for path in documents]


@contextmanager
def noting(faults: list[DanceError], name: str) -> Iterator[None]:
    """Add any error in the work on one document to `faults`, so that the others are not lost."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        faults.append(as_user_error(error, name))
