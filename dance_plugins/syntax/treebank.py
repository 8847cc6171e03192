"""Constituency trees in Penn Treebank brackets."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from nltk import Tree

from dance_plugins.errors import input_error
from dance_plugins.storage.reading import open_text

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)\]}%”]+|['’](s|re|ve|d|ll|m)?|n['’]t", re.IGNORECASE)
_NO_SPACE_AFTER = frozenset("([{$“‘")


def read_trees(paths: Iterable[Path]) -> Iterator[Tree]:
    """Read trees under a TOP node, without function tags (NP-SBJ is NP) or empty elements."""
    for path in paths:
        with open_text(path) as file:
            depth, start = 0, 1
            lines: list[str] = []
            for number, line in enumerate(file, start=1):
                if not lines and not line.strip():
                    continue
                start = start if lines else number
                lines.append(line)
                depth += line.count("(") - line.count(")")
                if depth <= 0:
                    yield _parse("".join(lines), path, start)
                    depth, lines = 0, []
            if lines:
                raise input_error(path, start, "this tree's brackets are never closed")


def spaces_after(tree: Tree) -> list[bool]:
    """Guess whether each word is followed by a space in running text."""
    tagged = tree.pos()
    spaces = [
        not (
            word in _NO_SPACE_AFTER
            or tag in ("``", "HYPH")
            or next_tag in ("''", "HYPH")
            or _NO_SPACE_BEFORE.fullmatch(next_word)
        )
        for (word, tag), (next_word, next_tag) in pairwise(tagged)
    ]
    return [*spaces, False]


def _parse(text: str, path: Path, line: int) -> Tree:
    try:
        tree = _simplify(Tree.fromstring(text))
    except ValueError as error:
        raise input_error(path, line, "not a tree in Penn Treebank brackets") from error
    if tree is None:
        raise input_error(path, line, "the tree has no words")
    return Tree("TOP", list(tree) if tree.label() in ("", "ROOT", "TOP") else [tree])


def _simplify(tree: Tree) -> Tree | None:
    if not tree or tree.label() == "-NONE-":
        return None
    if isinstance(tree[0], str):
        word = re.sub("|".join(_BRACKETS), lambda match: _BRACKETS[match[0]], tree[0])
        return Tree(tree.label(), [word])
    children = [child for child in map(_simplify, tree) if child is not None]
    return Tree(re.split("[-=]", tree.label())[0], children) if children else None
