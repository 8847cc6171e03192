"""Loading spaCy pipelines."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dance_plugins.errors import DanceError
from dance_plugins.settings import DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from spacy.language import Language

_NOT_FOR_PARSING = ("ner", "lemmatizer", "attribute_ruler", "senter")
# Threads share one pipeline, whose memory zones must not overlap.
_PARSER_LOCK = threading.Lock()


@cache
def load_spacy(
    name: str = DEFAULT_SPACY_MODEL, exclude: tuple[str, ...] = ("ner", "lemmatizer")
) -> "Language":
    """Load a pipeline once a process. Callers share it, so they must not change it."""
    import spacy

    try:
        return spacy.load(name, exclude=exclude)
    except OSError as error:
        raise _not_installed(name) from error


@contextmanager
def borrowed_parser(name: str = DEFAULT_SPACY_MODEL) -> Iterator["Language"]:
    """A tagger and parser that forgets the block's new words. No `Doc` may outlive the block."""
    with _PARSER_LOCK, (nlp := load_spacy(name, _NOT_FOR_PARSING)).memory_zone():
        yield nlp


@cache
def spacy_version(name: str) -> str:
    """Name the releases of spaCy and of a pipeline, without the seconds that loading takes."""
    import spacy

    try:
        folder = spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)
        meta = spacy.util.get_model_meta(folder)
    except OSError as error:
        raise _not_installed(name) from error
    return f"spacy-{spacy.__version__} {name}-{meta['version']}"


def _not_installed(name: str) -> DanceError:
    return DanceError(
        f"the spaCy model {name} is not installed. Run: dance setup --spacy-model {name}"
    )
