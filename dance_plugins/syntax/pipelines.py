"""Loading spaCy pipelines."""

from functools import cache
from typing import TYPE_CHECKING

from dance_plugins.errors import DanceError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_SPACY_MODEL = "en_core_web_md"


@cache
def load_spacy(
    name: str = DEFAULT_SPACY_MODEL, exclude: tuple[str, ...] = ("ner", "lemmatizer")
) -> "Language":
    """Load a pipeline once a process. Callers share it, so they must not change it."""
    import spacy

    try:
        return spacy.load(name, exclude=exclude)
    except OSError as error:
        raise DanceError(
            f"the spaCy model {name} is not installed. Run: dance setup --spacy-model {name}"
        ) from error
