"""The patterns, on parses built by hand, so that no parser's habits hide a fault."""

import spacy
from spacy.tokens import Doc

from dance_plugins.mining.joins import find_joins


def parse(text):
    """Each token is written word/tag/dependency/head."""
    words, tags, deps, heads = zip(*(token.split("/") for token in text.split()), strict=True)
    vocabulary = spacy.blank("en").vocab
    return Doc(vocabulary, list(words), tags=list(tags), deps=list(deps), heads=[*map(int, heads)])


def joins(sentence):
    return [
        (j.first.text, j.label, j.second.text, j.connective.start) for j in find_joins(sentence)
    ]


def test_a_marked_adverbial_clause_is_a_join_and_a_complement_is_not():
    text = "We/PRP/nsubj/1 leave/VBP/ROOT/1 if/IN/mark/4 it/PRP/nsubj/4 leaks/VBZ/{}/1"
    assert joins(parse(text.format("advcl"))[:]) == [("We leave", "if", "it leaks", 2)]
    assert joins(parse(text.format("ccomp"))[:]) == []


def test_the_later_clause_may_be_the_head():
    doc = parse(
        "It/PRP/nsubj/1 froze/VBD/ccomp/5 ,/,/punct/5 so/RB/advmod/5 we/PRP/nsubj/5 left/VBD/ROOT/5"
    )
    assert joins(doc[:]) == [("It froze", "so", "we left", 3)]


def test_a_sentence_inside_a_longer_text():
    doc = parse(
        "Notes/NNS/ROOT/0 When/WRB/advmod/3 it/PRP/nsubj/3 froze/VBD/advcl/6 ,/,/punct/6"
        " we/PRP/nsubj/6 left/VBD/ROOT/6 Later/RB/ROOT/7"
    )
    assert [joins(sentence) for sentence in doc.sents] == [
        [],
        [("we left", "when", "it froze", 1)],
        [],
    ]


def test_a_clause_inside_a_relative_clause_cannot_stand_alone():
    doc = parse(
        "Tea/NN/ROOT/0 that/WDT/dobj/3 we/PRP/nsubj/3 drank/VBD/relcl/0 when/WRB/advmod/6"
        " it/PRP/nsubj/6 froze/VBD/advcl/3"
    )
    assert joins(doc[:]) == []
