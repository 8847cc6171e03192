import os
from pathlib import Path

import pytest

from dance_plugins import DanceError, load_predictor
from tests.training import train


@pytest.fixture(scope="module")
def predictor(trained_archive):
    return load_predictor(trained_archive)


def test_a_prediction_explains_itself(predictor):
    prediction = predictor.predict("The baker opened the shop.", "Shut the gate.")
    assert prediction["label"] == max(prediction["probabilities"].items(), key=lambda p: p[1])[0]
    assert prediction["format_version"] == 1
    first, second = prediction["explanation"].values()
    assert (first["subject"], first["anchor"]) == ("baker", ["opened", "the", "shop"])
    assert (second["subject"], second["anchor_positions"]) == (None, [0, 1, 2])
    arcs = [(arc["from"], arc["to"], arc["relation"]) for arc in first["attention"]]
    assert arcs == [(2, 2, "self"), (2, 4, "dobj"), (3, 3, "self"), (4, 3, "det"), (4, 4, "self")]
    assert sum(arc["weight"] for arc in first["attention"]) == pytest.approx(3)


def test_the_form_of_the_text_changes_nothing(predictor):
    plain = predictor.predict("We left.", "It was late.")
    sides = {"first": " we\nleft,", "second": "“It  was late!”"}
    assert predictor.predict(**sides) == plain | sides


def test_predicted_text_is_not_stored(predictor):
    predictor.predict("Marmalade is private.", "Keep it so.")
    cached = Path(os.environ["DANCE_CACHE_DIR"]).glob("parses*")
    assert [b"Marmalade" in path.read_bytes() for path in cached] == [False]


@pytest.mark.parametrize("text", ["", None, "word " * 2000], ids=["empty", "missing", "long"])
def test_a_bad_clause_is_refused(predictor, text):
    with pytest.raises(DanceError, match='"second"'):
        predictor.predict("Fine.", text)


def test_a_dataset_can_be_named_as_the_input(predictor):
    assert len(list(predictor.read_inputs("sample/test"))) == 140


def test_a_clause_has_a_vector(trained_archive):
    predictor = load_predictor(trained_archive, "clause_vector")
    short, long = predictor.predict_batch_json([{"text": "Go."}, {"text": "We all went home."}])
    assert len(short["vector"]) == 64 and short != long
    assert short["vector"] == pytest.approx(predictor.predict("go")["vector"], abs=1e-5)


def test_decomposable_attention_gives_its_alignment_and_no_clause_vector(tmp_path, small_dataset):
    train("decomposable_attention", tmp_path, small_dataset, "trainer+: { num_epochs: 1 }")
    pairs = [{"first": "We left", "second": "Go"}, {"first": "A b c d", "second": "E f g h"}]
    explanation = load_predictor(tmp_path).predict_batch_json(pairs)[0]["explanation"]
    assert explanation["second"]["words"] == ["<NULL>", "Go", "."]
    assert [(len(row), round(sum(row), 4)) for row in explanation["alignment"]] == [(3, 1)] * 4
    with pytest.raises(DanceError, match="no vector"):
        load_predictor(tmp_path, "clause_vector")
