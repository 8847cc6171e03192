"""How often the anchor equals the gold VP: python -m benchmarks.anchors TREES..."""

import argparse
from collections.abc import Container, Sequence
from pathlib import Path

from nltk import Tree

from dance_plugins.syntax.benepar_anchors import BeneparAnchors, top_verb_phrase
from dance_plugins.syntax.parser import ClauseParser
from dance_plugins.syntax.treebank import read_trees, spaces_after
from dance_plugins.text.normal_form import normalize_clause


def exact_matches(trees: Sequence[Tree], parser: ClauseParser) -> int:
    """Parse each sentence from its text, and compare letters and digits: tokens may differ."""
    texts = [
        "".join(w + " " * space for w, space in zip(t.leaves(), spaces_after(t), strict=True))
        for t in trees
    ]
    clauses = parser.parse([normalize_clause(text) for text in texts])
    return sum(
        _letters(clause.tree.words, clause.anchor) == _letters(tree.leaves(), top_verb_phrase(tree))
        for tree, clause in zip(trees, clauses, strict=True)
    )


def _letters(words: Sequence[str], chosen: Container[int]) -> list[bool]:
    return [i in chosen for i, word in enumerate(words) for letter in word if letter.isalnum()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="+", type=Path, help="files in Penn Treebank brackets")
    parser.add_argument("--benepar", metavar="MODEL", help="score this parser's anchors instead")
    arguments = parser.parse_args()
    trees = [
        tree
        for tree in read_trees(arguments.trees)
        if tree[0].label() == "S" and any(child.label() == "VP" for child in tree[0])
    ]
    anchors = BeneparAnchors(arguments.benepar) if arguments.benepar else None
    right = exact_matches(trees, ClauseParser(anchors))
    print(f"{right:,} of {len(trees):,} anchors equal the gold VP: {right / len(trees):.1%}")


if __name__ == "__main__":
    main()
