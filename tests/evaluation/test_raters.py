import json

import pytest
from sklearn.metrics import f1_score

from dance_plugins import DanceError
from dance_plugins.corpora.ratings import read_answers, read_ratings
from dance_plugins.evaluation.raters import compare_raters

ITEMS = {
    "1": ("then", ["then", "then", "then"]),
    "2": ("however", ["however", "however", "then"]),
    "3": ("however", ["[no connective]", "[no connective]", "however"]),
    "4": ("then", ["however", "and", "then"]),
    "5": ("and", ["then", "then", "and"]),
}
MODEL = {"1": "then", "2": "none", "3": "however", "4": "then", "5": "and"}


@pytest.fixture
def ratings(tmp_path):
    rows = (f"{id_}\t{a}\t{gold}\r\n" for id_, (gold, answers) in ITEMS.items() for a in answers)
    (tmp_path / "ratings.tsv").write_text("\ufeff# A comment.\n" + "".join(rows), encoding="utf-8")
    return tmp_path / "ratings.tsv"


def macro(gold, predicted):
    return pytest.approx(f1_score(gold.split(), predicted.split(), average="macro"))


def test_agreement(ratings):
    result = compare_raters(read_ratings(ratings), None)
    assert [result[key] for key in ("items", "answers", "majority", "unanimous")] == [5, 15, 4, 1]
    chance = (7**2 + 4**2 + 2**2 + 2**2) / 15**2
    assert result["agreement"] == pytest.approx(0.4)
    assert result["kappa"] == pytest.approx((0.4 - chance) / (1 - chance))
    assert result["labels"] == ["and", "however", "none", "then"]
    assert result["confusion"][1] == [0, 3, 2, 1]


def test_the_three_settings(ratings):
    alone, both = (compare_raters(read_ratings(ratings), m)["settings"] for m in (None, MODEL))
    assert [setting["items"] for setting in alone.values()] == [5, 4, 3]
    assert [setting["items"] for setting in both.values()] == [5, 4, 2]
    assert alone["A"]["raters"]["accuracy"] == pytest.approx(8 / 15)
    assert alone["B"]["raters"]["macro_f1"] == macro("then but but and", "then but none then")
    assert alone["B"]["model"] is None
    assert both["B"]["model"]["macro_f1"] == macro("then but but and", "then none but and")
    assert (both["C"]["model"]["macro_f1"], both["C"]["raters"]["accuracy"]) == (1, 0.5)


def test_a_header_is_no_rating(tmp_path):
    (tmp_path / "r.csv").write_text("id,answer,gold\n1,and,then\n")
    assert list(read_ratings(tmp_path / "r.csv")) == ["1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tand\tthen\n1\tand\tand\n", ':2: the item 1 has the gold "then"'),
        ("1\tand\tthen\n2\t\tand\n", ':2: "answer"'),
        ("# Nothing.\n", "no ratings"),
    ],
)
def test_bad_ratings(tmp_path, text, message):
    (tmp_path / "r.tsv").write_text(text)
    with pytest.raises(DanceError, match=message):
        read_ratings(tmp_path / "r.tsv")


@pytest.mark.parametrize("key", ["id", "source"])
def test_every_rated_item_needs_a_prediction(tmp_path, ratings, key):
    lines = [json.dumps({key: int(id_), "label": label}) + "\n" for id_, label in MODEL.items()]
    (path := tmp_path / "model.jsonl").write_text("".join(lines))
    assert read_answers(path, read_ratings(ratings)) == MODEL
    path.write_text("".join(lines[:3]))
    with pytest.raises(DanceError, match="2 rated items have no prediction; the first is 4"):
        read_answers(path, read_ratings(ratings))
