"""What a stretch of words is when it stands alone: a statement, a noun phrase, or neither.

A parser is often wrong about a faulty sentence, and far less often about its sound parts. So each
stretch is parsed by itself.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from dance_plugins.syntax.verbs import heads_clause, heads_command, is_verb, subject_of, tensed_word

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Shape(Enum):
    STATEMENT = auto()
    """One main clause that opens with its subject, or a command."""
    LONGER = auto()
    """A main clause after other words or another clause, as in "In May, we left"."""
    NOUN_PHRASE = auto()
    OTHER = auto()
    """A question, an inverted or a subordinate clause, or a phrase of another kind."""

    @property
    def has_main_clause(self) -> bool:
        return self in (Shape.STATEMENT, Shape.LONGER)


def shape_of(doc: Doc) -> Shape:
    """`doc` is the parse of the stretch alone, as one sentence."""
    root = doc[:].root
    if root.tag_.startswith("NN") and not any(
        is_verb(word) and word.dep_ != "amod" for word in doc
    ):
        return Shape.NOUN_PHRASE if root.left_edge.i == 0 else Shape.OTHER
    if not (heads_clause(root) or heads_command(root)):
        return Shape.OTHER
    subject = subject_of(root) or root
    is_subordinate = any(child.dep_ == "mark" or child.tag_.startswith("W") for child in root.lefts)
    if is_subordinate or tensed_word(root).i < subject.i != root.i:
        return Shape.OTHER
    opening = subject.left_edge if subject != root else tensed_word(root)
    return Shape.STATEMENT if opening.i == 0 else Shape.LONGER
