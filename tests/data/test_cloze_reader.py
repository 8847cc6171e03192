import pytest

from dance_plugins.data.cloze_reader import ClozeReader
from dance_plugins.errors import DanceError


def pieces(model, first, second, **options):
    instance = ClozeReader(str(model), **options).text_to_instance(first, second)
    return [token.text for token in instance["text"]]


@pytest.mark.parametrize(
    ("join", "expected"),
    [
        ("clauses", "we left [MASK] it was late ."),
        ("sentences", "we left . [MASK] , it was late ."),
    ],
)
def test_the_blank_stands_between_the_sides(tiny_transformer, join, expected):
    found = pieces(tiny_transformer, "we left,", "It was late!", join=join)
    assert " ".join(found) == f"[CLS] {expected} [SEP]"


def test_a_mask_in_the_text_is_text(tiny_transformer):
    assert pieces(tiny_transformer, "We [MASK] left", "It was [MASK]").count("[MASK]") == 1


@pytest.mark.parametrize(("before", "after"), [(100, 100), (2, 100), (100, 2)])
def test_a_long_pair_keeps_the_words_nearest_the_blank(tiny_transformer, caplog, before, after):
    found = pieces(tiny_transformer, "we " * before + "left", "it " + "was " * after)
    assert len(found) == 64 and "left [MASK] it was" in " ".join(found)
    assert "longer than the transformer's 64 word pieces" in caplog.text


def test_a_missing_model_gets_a_message(tmp_path):
    with pytest.raises(DanceError, match="cannot load the transformer"):
        ClozeReader(str(tmp_path / "missing"))
