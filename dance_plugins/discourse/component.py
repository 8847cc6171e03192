"""A spaCy component that finds connectives: `nlp.add_pipe("dance_connectives")`."""

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from dance_plugins.discourse.finder import find_connections
from dance_plugins.errors import DanceError


class ConnectiveFinder:
    """A spaCy component that stores the connectives of a document in `doc.spans[key]`.

    Add it with `nlp.add_pipe("dance_connectives")`, after an English tagger and parser. Each span
    has the connective's label from the inventory.

    The span group's `attrs` contain three lists with one entry per span. `positions` gives the
    connective's syntactic position. `first` and `second` give the start and end token offsets of
    its two sides. An entry of `first` is `None` if there is no first side.

    # Parameters

    key : `str`, required
        The key of the span group in `doc.spans`. With `nlp.add_pipe`, it defaults to
        `"connectives"`.
    """

    def __init__(self, key: str) -> None:
        self.key = key

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise DanceError("dance_connectives needs an English tagger and parser before it")
        found = [each for sentence in doc.sents for each in find_connections(sentence)]
        doc.spans[self.key] = SpanGroup(
            doc,
            name=self.key,
            spans=[Span(doc, c.words.start, c.words.end, c.label) for c in found],
            attrs={
                "positions": [c.position.value for c in found],
                "first": [[c.first.start, c.first.end] if c.first else None for c in found],
                "second": [[c.second.start, c.second.end] for c in found],
            },
        )
        return doc


@Language.factory(
    "dance_connectives",
    default_config={"key": "connectives"},
    requires=["token.tag", "token.dep"],
    assigns=["doc.spans"],
)
def make_finder(nlp: Language, name: str, key: str) -> ConnectiveFinder:
    return ConnectiveFinder(key)
