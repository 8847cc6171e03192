import pytest

from dance_plugins.syntax.anchors import dependency_anchor, find_subject
from dance_plugins.syntax.clause import DependencyTree


def tree_of(text):
    """Build a tree from `word/tag/head/relation` items."""
    words, tags, heads, relations = zip(*(item.split("/") for item in text.split()), strict=True)
    return DependencyTree([*words], [True] * len(words), [*tags], [*map(int, heads)], [*relations])


CASES = {
    "auxiliaries": (
        "She/PRP/3/nsubj often/RB/3/advmod has/VBZ/3/aux won/VBN/3/ROOT it/PRP/3/dobj ././3/punct",
        "She",
        "has won it",
    ),
    "question": ("Did/VBD/3/aux the/DT/2/det boat/NN/3/nsubj sink/VB/3/ROOT", "boat", "Did sink"),
    "imperative": ("Shut/VB/0/ROOT it/PRP/0/dobj ././0/punct", None, "Shut it"),
    "expletive": ("There/EX/1/expl is/VBZ/1/ROOT time/NN/1/attr", "There", "is time"),
    "passive": ("It/PRP/2/nsubjpass was/VBD/2/auxpass sold/VBN/2/ROOT", "It", "was sold"),
    "clausal subject": ("Running/VBG/1/csubj helps/VBZ/1/ROOT", "Running", "helps"),
    "no verb": ("A/DT/2/det fine/JJ/2/amod day/NN/2/ROOT ././2/punct", None, "A fine day"),
    "only punctuation": ("?/./0/ROOT", None, "?"),
    "coordinated verbs": (
        "I/PRP/1/nsubj sat/VBD/1/ROOT and/CC/1/cc read/VBD/1/conj",
        "I",
        "sat and read",
    ),
    "coordinated clauses": (
        "I/PRP/1/nsubj sat/VBD/1/ROOT ,/,/1/punct and/CC/1/cc he/PRP/5/nsubj read/VBD/1/conj",
        "I",
        "sat",
    ),
    "trailing part of the subject": (
        "Men/NNS/1/nsubj came/VBD/1/ROOT who/WP/3/nsubj sang/VBD/0/relcl",
        "Men",
        "came who sang",
    ),
    "subordinate root": (
        "It/PRP/1/nsubj shows/VBZ/4/ccomp that/IN/4/mark we/PRP/4/nsubj won/VBD/4/ROOT",
        "It",
        "shows that we won",
    ),
    "second sentence": (
        "I/PRP/1/nsubj left/VBD/1/ROOT ././1/punct He/PRP/4/nsubj stayed/VBD/1/sentence",
        "I",
        "left",
    ),
}


@pytest.mark.parametrize(("parse", "subject", "anchor"), CASES.values(), ids=CASES)
def test_subject_and_anchor(parse, subject, anchor):
    tree = tree_of(parse)
    found = find_subject(tree)
    assert (None if found is None else tree.words[found]) == subject
    assert " ".join(tree.words[word] for word in dependency_anchor(tree)) == anchor
