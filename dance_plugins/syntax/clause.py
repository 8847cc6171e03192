"""A parsed clause and its dependency-anchor graph."""

from dataclasses import dataclass
from functools import cached_property

SUBJECT_RELATIONS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
OTHER_SENTENCE = "sentence"
"""The relation that ties any further sentence of a text to the main one."""


@dataclass(frozen=True)
class DependencyTree:
    """One tree over the words of a clause. The root is its own head."""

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
        """The head word of the verb's subject: the nearest one, if the parser gave it several."""
        subjects = [w for w in self.dependents[verb] if self.relations[w] in SUBJECT_RELATIONS]
        return min(subjects, key=lambda word: abs(word - verb), default=None)


@dataclass(frozen=True)
class ParsedClause:
    """A clause as Gao et al. (2021, section 4.1) see it: a subject and an anchor.

    The anchor lists word positions, since a question splits it ("Did the train leave?").
    `fell_back` says that the chosen anchor source gave way to the dependency tree.
    """

    tree: DependencyTree
    subject: int | None
    anchor: list[int]
    fell_back: bool = False
