"""Finds the anchor of a clause in benepar's constituency tree (Kitaev and Klein, 2018)."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nltk import Tree

from dance_plugins.devices import choose_device, torch_name
from dance_plugins.errors import DanceError, input_error
from dance_plugins.settings import DEFAULT_BENEPAR_MODEL
from dance_plugins.storage.reading import checksum
from dance_plugins.syntax.anchors import (
    auxiliaries,
    dependency_anchor,
    main_word,
    trim_punctuation,
)
from dance_plugins.syntax.clause import DependencyTree

_SUBBATCH_TOKENS = 500
_CLAUSE_LABELS = frozenset({"TOP", "S", "SQ", "SINV", "SBAR", "SBARQ"})


class BeneparAnchors:
    """Finds anchors with benepar.

    `model` is the name of a downloaded benepar model, or the path of a parser's file or folder.
    """

    def __init__(self, model: str = DEFAULT_BENEPAR_MODEL) -> None:
        try:
            from benepar.integrations.downloader import load_trained_model, locate_model
        except ModuleNotFoundError as error:
            raise DanceError("benepar is not installed. Run: dance setup") from error
        try:
            path = Path(locate_model(model))
        except LookupError as error:
            raise DanceError(
                f"there is no benepar model {model}. Run: dance setup --benepar "
                "(or set DANCE_BENEPAR_MODEL to a parser of your own)"
            ) from error
        try:
            self._parser = load_trained_model(str(path))
        except (pickle.UnpicklingError, EOFError, KeyError, RuntimeError, ValueError) as error:
            raise input_error(path, None, f"not a benepar model ({error})") from error
        self._parser.to(torch_name(choose_device()))
        self.version = f"benepar-{checksum(path)}"

    def find_anchors(self, trees: Sequence[DependencyTree]) -> Sequence[list[int] | None]:
        sentences = {i: _to_sentence(tree) for i, tree in enumerate(trees)}
        sentences = {i: sentence for i, sentence in sentences.items() if self._fits(sentence)}
        parses = self._parser.parse(list(sentences.values()), subbatch_max_tokens=_SUBBATCH_TOKENS)
        parse_of = dict(zip(sentences, parses, strict=True))
        return [
            constituency_anchor(tree, parse_of[i]) if i in parse_of else None
            for i, tree in enumerate(trees)
        ]

    def _fits(self, sentence: Any) -> bool:
        """Whether the clause is within both of benepar's length limits, in subwords and words."""
        try:
            self._parser.encode(sentence)
        # The last two mean that no subword could be aligned.
        except (ValueError, StopIteration, AssertionError):
            return False
        timing = self._parser.add_timing
        return timing is None or len(sentence.words) + 2 <= len(timing.timing_table)


def constituency_anchor(tree: DependencyTree, parse: Tree) -> list[int]:
    """Return the top VP plus the main verb's auxiliaries, which are outside it in a question.

    If the parse has no VP, return the dependency anchor.
    """
    anchor = set(top_verb_phrase(parse))
    if (main := main_word(tree)) in anchor:
        anchor.update(auxiliaries(tree, main))
    words = sorted(anchor - {tree.subject_of(main)})
    return trim_punctuation(tree, words) or dependency_anchor(tree)


def top_verb_phrase(parse: Tree) -> list[int]:
    """Return the word positions of the highest VP, descending only through clause nodes."""
    clauses = [(parse, 0)]
    for clause, start in clauses:
        for child in clause:
            if isinstance(child, str):
                continue
            end = start + len(child.leaves())
            if child.label() == "VP":
                return list(range(start, end))
            if child.label() in _CLAUSE_LABELS:
                clauses.append((child, start))
            start = end
    return []


def _to_sentence(tree: DependencyTree) -> Any:
    from benepar import InputSentence

    # The leaves are only counted, never written out, so brackets need no escaping.
    return InputSentence(words=tree.words, space_after=tree.spaces, escaped_words=tree.words)
