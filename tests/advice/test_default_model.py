"""The models that come with the package. Those on RoBERTa skip where it cannot be had."""

import os
import subprocess
import sys

import pytest

from benchmarks.advice_quality import Connective, swap
from dance_plugins import load_predictor
from dance_plugins.cli.main import main
from dance_plugins.storage.bundled import PRETRAINED
from tests.training import ROOT


def test_the_weights_stay_small():
    assert 0 < sum(path.stat().st_size for path in PRETRAINED.iterdir()) <= 15_000_000


def test_the_dance_model_predicts_with_no_training(capsys):
    assert main(["model"]) == 0
    predictor = load_predictor(capsys.readouterr().out.strip())
    prediction = predictor.predict("You will miss the train.", "You do not hurry.")
    assert prediction["label"] == "if"
    assert prediction["explanation"]["first"]["anchor"] == ["will", "miss", "the", "train"]


def test_the_planted_faults_of_the_sample_essay_are_found(default_advisor):
    advice = default_advisor.suggest(ROOT / "examples/essay.txt")
    found = {(each.observed, each.suggestions[0].relation) for each in advice}
    assert {("although", "cause"), ("because", "contrast")} <= found
    assert "so" in dict(found)
    assert len(advice) <= 10


def test_a_place_scores_nearly_the_same_alone_and_in_an_essay(default_advisor):
    scorer, pair = default_advisor.scorers["clauses"], ("We left", "it was late.")
    scorer.forget()
    (alone,) = scorer.score([pair])
    scorer.forget()
    together = scorer.score([("The old ferry did not sail that night", "the wind rose."), pair])
    # Padding changes the last bits of attention, and rounding to integers magnifies that.
    assert together[1] == pytest.approx(alone, abs=0.1)
    assert max(together[1], key=together[1].get) == max(alone, key=alone.get)


def test_join(default_advisor):
    joining = default_advisor.join("We cancelled the trip.", "The roads had flooded.")
    assert joining.needs_link
    assert "cause" in {link.relation for link in joining.links}


def test_offline_with_no_base_model(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-m", "dance_plugins.cli", "join", "It rained.", "We left."],
        env=os.environ | offline,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "needs a connection on first use" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("text", "old", "position", "word", "expected"),
    [
        ("A ran, but B sat.", "but", "between", "if", "A ran if B sat."),
        ("A ran when B sat.", "when", "between", "so", "A ran, so B sat."),
        ("A ran. But B sat.", "But", "opening", "for example", "A ran. For example, B sat."),
    ],
)
def test_the_benchmarks_swaps_leave_no_clue(text, old, position, word, expected):
    connective = Connective(text.index(old), text.index(old) + len(old), old.lower(), position)
    assert swap(text, connective, word) == (expected, expected.lower().index(word))
