import pytest
import torch
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser

from dance_plugins.errors import DanceError
from dance_plugins.syntax.benepar_anchors import BeneparAnchors
from dance_plugins.syntax.cache import ParseCache
from dance_plugins.syntax.parser import ClauseParser
from dance_plugins.syntax.treebank import read_trees

LONG = "We packed " + "bread, " * 40 + "and tea."


def anchor_text(clause):
    return " ".join(clause.tree.words[word] for word in clause.anchor)


@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        ("We have lost the map.", "have lost the map"),
        ("She quietly left.", "quietly left"),  # The dependency anchor is "left".
        ("Did the boat sink?", "Did sink"),
        ("The dog (ours) barked.", "barked"),
        ("A fine day.", "A fine day"),
    ],
)
def test_the_anchor_is_the_parsers_top_vp(tiny_benepar, text, anchor):
    (clause,) = ClauseParser(BeneparAnchors(str(tiny_benepar))).parse([text])
    assert (anchor_text(clause), clause.fell_back) == (anchor, False)


def test_a_long_clause_falls_back_and_is_counted_on_every_read(tiny_benepar, tmp_path, caplog):
    parser = ClauseParser(BeneparAnchors(str(tiny_benepar)))
    for _ in range(2):
        caplog.clear()
        clauses = parser.parse_corpus([LONG, "She quietly left."], ParseCache(tmp_path / "cache"))
        assert "1 of 2 clauses" in caplog.text
    assert clauses[LONG].anchor == ClauseParser().parse([LONG])[0].anchor


def test_the_limit_in_sub_words(tiny_benepar, tiny_transformer, tmp_path):
    config = torch.load(tiny_benepar)["config"]
    pretrained = {"use_chars_lstm": False, "use_pretrained": True, "encoder_max_len": 512}
    hparams = HParams(**config["hparams"] | pretrained, pretrained_model=str(tiny_transformer))
    parser = ChartParser(**config | {"hparams": hparams})
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, tmp_path / "p.pt")
    clauses = ClauseParser(BeneparAnchors(str(tmp_path / "p.pt"))).parse([LONG, "She left."])
    assert [clause.fell_back for clause in clauses] == [True, False]


def test_a_missing_model_names_the_command():
    with pytest.raises(DanceError, match="dance setup --benepar"):
        BeneparAnchors("benepar_no_such")


def test_a_broken_tree_names_its_line(tmp_path):
    path = tmp_path / "trees.ptb"
    path.write_text("(S (NN a))\n\n(S (NN b)\n", encoding="utf-8")
    with pytest.raises(DanceError, match=r"trees\.ptb:3: .*never closed"):
        list(read_trees([path]))
