"""Finds the anchor of a clause, which is its top verb phrase, in the dependency tree."""

import random
from collections.abc import Sequence
from typing import Protocol

from more_itertools import strip

from dance_plugins.syntax.clause import OTHER_SENTENCE, DependencyTree

_FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
_PUNCTUATION_TAGS = frozenset({".", ",", ":", "``", "''"})


class AnchorFinder(Protocol):
    version: str
    """Part of the parse cache's key. It must change whenever the anchors might change."""

    def find_anchors(self, trees: Sequence[DependencyTree]) -> Sequence[list[int] | None]:
        """Return each clause's anchor positions, or None to fall back to the dependency anchor."""


class DependencyAnchors:
    version = "dependency"

    def find_anchors(self, trees: Sequence[DependencyTree]) -> Sequence[list[int] | None]:
        return [dependency_anchor(tree) for tree in trees]


class RandomAnchors:
    """Samples as many random words as the dependency anchor has, seeded by the clause's text."""

    version = "random"

    def find_anchors(self, trees: Sequence[DependencyTree]) -> Sequence[list[int] | None]:
        return [sorted(self._draw(tree)) for tree in trees]

    @staticmethod
    def _draw(tree: DependencyTree) -> list[int]:
        generator = random.Random(" ".join(tree.words))
        return generator.sample(range(len(tree.words)), len(dependency_anchor(tree)))


def main_word(tree: DependencyTree) -> int:
    """Return the main verb, or the root if the clause has no verb.

    The main verb is usually the root. A finite verb below the root is used instead if the root
    cannot head a main clause: it is not a verb, it has a subordinator, or it elaborates on a clause
    before a colon.
    """
    root = tree.root
    dependents = tree.dependents[root]
    clauses = [
        word
        for word in dependents
        if tree.relations[word] in ("ccomp", "advcl", "acl", "conj", "amod", "compound", "nmod")
        and _is_finite(tree, word)
        and not _is_subordinate(tree, word)
    ]
    if not clauses:
        return root
    first = clauses[0]
    if not _is_verb(tree, root) or _is_subordinate(tree, root):
        return first
    return first if ":" in tree.words[first:root] else root


def find_subject(tree: DependencyTree) -> int | None:
    return tree.subject_of(main_word(tree))


def dependency_anchor(tree: DependencyTree) -> list[int]:
    """Return the main verb, its auxiliaries and the words after them, excluding the subject.

    Adverbs before the first auxiliary are excluded, as in the Penn Treebank. If there is no verb,
    the anchor is the root's subtree without the subject.
    """
    main = main_word(tree)
    if _is_verb(tree, main):
        anchor = set(range(min([main, *auxiliaries(tree, main)]), _verb_phrase_end(tree, main)))
    else:
        anchor = tree.subtree(main)
    for word in tree.dependents[tree.root]:
        if tree.relations[word] == OTHER_SENTENCE:
            anchor -= tree.subtree(word)
    if (subject := tree.subject_of(main)) is not None:
        # A part of the subject that trails the verb ("A man came who...") is inside the VP.
        anchor -= {word for word in tree.subtree(subject) if (word < main) == (subject < main)}
    return trim_punctuation(tree, sorted(anchor)) or [main]


def auxiliaries(tree: DependencyTree, verb: int) -> list[int]:
    return [w for w in tree.dependents[verb] if tree.relations[w] in ("aux", "auxpass")]


def trim_punctuation(tree: DependencyTree, words: list[int]) -> list[int]:
    return list(strip(words, lambda word: tree.tags[word] in _PUNCTUATION_TAGS))


def _is_verb(tree: DependencyTree, word: int) -> bool:
    return tree.tags[word].startswith(("VB", "MD")) or bool(auxiliaries(tree, word))


def _is_finite(tree: DependencyTree, verb: int) -> bool:
    return any(tree.tags[word] in _FINITE_TAGS for word in [verb, *auxiliaries(tree, verb)])


def _is_subordinate(tree: DependencyTree, verb: int) -> bool:
    return any(
        tree.relations[word] == "mark" or tree.tags[word].startswith("W")
        for word in tree.dependents[verb]
        if word < verb
    )


def _verb_phrase_end(tree: DependencyTree, main: int) -> int:
    """Return where a coordinated main clause starts ("..., and she left"), or the text's end."""
    verbs = [main]
    for verb in verbs:
        for word in tree.dependents[verb]:
            if tree.relations[word] != "conj" or word < main:
                continue
            verbs.append(word)
            conjunction = min(tree.subtree(word)) - 1
            if (
                conjunction > main
                and tree.relations[conjunction] == "cc"
                and tree.subject_of(word) is not None
                and _is_finite(tree, word)
                and not _is_subordinate(tree, word)
                # After "said that A", an "and B" is as likely to be a part of what was said.
                and "ccomp" not in tree.relations[main + 1 : conjunction]
            ):
                return conjunction
    return len(tree.words)
