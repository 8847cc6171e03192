"""Loading spaCy pipelines."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from more_itertools import chunked

from dance_plugins.errors import DanceError
from dance_plugins.settings import DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.vectors import Vectors

_NOT_FOR_PARSING = ("ner", "lemmatizer", "attribute_ruler", "senter")
_SENTENCES_AT_ONCE = 12
# Threads share one pipeline, whose memory zones must not overlap.
_PARSER_LOCK = threading.Lock()


@cache
def load_spacy(
    name: str = DEFAULT_SPACY_MODEL, exclude: tuple[str, ...] = ("ner", "lemmatizer")
) -> "Language":
    """Load a spaCy pipeline, once in each process. Callers share it and must not modify it.

    # Parameters

    name : `str`, optional (default = `"en_core_web_md"`)
        The name of an installed pipeline, or its folder.
    exclude : `tuple[str, ...]`, optional (default = `('ner', 'lemmatizer')`)
        The components that are not loaded.

    # Returns

    The pipeline.
    """
    import spacy
    from thinc.api import Model, NumpyOps

    try:
        nlp = spacy.load(name, exclude=exclude)
    except OSError as error:
        raise _not_installed(name) from error
    # Parsing is about 1.5 times as fast with NumPy's matrix product as with spaCy's own.
    found = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
    models = [model for model in found if isinstance(model, Model)]
    for layer in (layer for model in models for layer in model.walk()):
        if type(layer.ops) is NumpyOps:
            layer.ops = NumpyOps(use_blis=False)
    return nlp


@contextmanager
def borrowed_parser(name: str = DEFAULT_SPACY_MODEL) -> Iterator["Language"]:
    """Lend the shared parser, and free new words afterwards. No `Doc` may outlive the block."""
    with _PARSER_LOCK, (nlp := load_spacy(name, _NOT_FOR_PARSING)).memory_zone():
        yield nlp


def parse_sentences(nlp: "Language", texts: Iterable[str]) -> "list[Doc]":
    """Parse each text as exactly one sentence."""
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs:
        for token in doc[1:]:
            token.is_sent_start = False
    return list(nlp.pipe(docs))


@cache
def load_vectors(name: str) -> "Vectors":
    """Load only a pipeline's word vectors, which takes much less time and memory."""
    from spacy.vectors import Vectors

    table, folder = Vectors(), _folder(name)
    # An installed package keeps the pipeline in a folder of its own.
    if vocab := next(
        (path for path in (folder / "vocab", *folder.glob("*/vocab")) if path.is_dir()), None
    ):
        table.from_disk(vocab, exclude=["strings"])
    return table


@cache
def spacy_version(name: str) -> str:
    """Return the versions of spaCy and of a pipeline, without loading the pipeline."""
    import spacy

    return f"spacy-{spacy.__version__} {name}-{spacy.util.get_model_meta(_folder(name))['version']}"


def _folder(name: str) -> Path:
    from spacy import util

    folder = util.get_package_path(name) if util.is_package(name) else Path(name)
    if not (folder / "meta.json").is_file():
        raise _not_installed(name)
    return folder


def _not_installed(name: str) -> DanceError:
    return DanceError(
        f"the spaCy model {name} is not installed. Run: dance setup --spacy-model {name}"
    )


class PrivateParser:
    """Copies parses into a private vocabulary, so that they outlive the shared parser's block."""

    def __init__(self) -> None:
        from spacy.lang.en import English
        from spacy.vocab import create_vocab

        self._vocab = create_vocab("en", English.Defaults)

    def parse(self, texts: Iterable[str]) -> "list[Doc]":
        """Parse each text as one sentence. The lock is held for a few sentences at a time."""
        from spacy.tokens import Doc

        copies = []
        for chunk in chunked(texts, _SENTENCES_AT_ONCE):
            with borrowed_parser() as nlp:
                for doc in parse_sentences(nlp, chunk):
                    rows = ((t.text, bool(t.whitespace_), t.tag_, t.head.i, t.dep_) for t in doc)
                    words, spaces, tags, heads, deps = map(list, zip(*rows, strict=True))
                    copies.append(
                        Doc(self._vocab, words, spaces, tags=tags, heads=heads, deps=deps)
                    )
        return copies
