"""A parsed clause and its dependency-anchor graph."""

from dataclasses import dataclass
from functools import cached_property

SUBJECT_RELATIONS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
OTHER_SENTENCE = "sentence"
"""The relation that attaches any additional sentence in a text to the main sentence."""


@dataclass(frozen=True)
class DependencyTree:
    """A single dependency tree over the words of a clause. The root is its own head."""

    words: list[str]
    spaces: list[bool]
    tags: list[str]
    heads: list[int]
    relations: list[str]

    @cached_property
    def root(self) -> int:
        return next(word for word, head in enumerate(self.heads) if word == head)

    @cached_property
    def dependents(self) -> list[list[int]]:
        dependents: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(self.heads):
            if word != head:
                dependents[head].append(word)
        return dependents

    def subtree(self, word: int) -> set[int]:
        found = [word]
        for head in found:
            found.extend(self.dependents[head])
        return set(found)

    def subject_of(self, verb: int) -> int | None:
        """Return the head of the verb's subject, or the nearest one if there are several."""
        subjects = [w for w in self.dependents[verb] if self.relations[w] in SUBJECT_RELATIONS]
        return min(subjects, key=lambda word: abs(word - verb), default=None)


@dataclass(frozen=True)
class ParsedClause:
    """A clause with a subject and an anchor, as defined by Gao et al. (2021, section 4.1).

    The anchor is a list of word positions, because it is discontinuous in a question ("Did the
    train leave?"). `fell_back` is true if the chosen anchor finder returned no anchor, and the
    dependency anchor was used instead.
    """

    tree: DependencyTree
    subject: int | None
    anchor: list[int]
    fell_back: bool = False
