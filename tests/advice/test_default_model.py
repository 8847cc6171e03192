"""The models that come with the package. Those on ModernBERT skip where it cannot be had."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks import ESSAY
from benchmarks.advice_quality import Connective, swap
from benchmarks.devices import shipped
from dance_plugins import load_predictor
from dance_plugins.cli.main import main
from dance_plugins.corpora.pair import Pair
from dance_plugins.export.running import PredictorModel
from dance_plugins.storage.bundled import PRETRAINED, pretrained_archive

ROUNDING = 0.1


def test_the_weights_stay_small():
    assert 0 < sum(path.stat().st_size for path in PRETRAINED.iterdir()) <= 30_000_000


def test_the_dance_model_predicts_with_no_training(capsys):
    assert main(["model"]) == 0
    predictor = load_predictor(capsys.readouterr().out.strip())
    prediction = predictor.predict("You will miss the train.", "You do not hurry.")
    assert prediction["label"] == "if"
    assert prediction["explanation"]["first"]["anchor"] == ["will", "miss", "the", "train"]


def test_the_planted_faults_of_the_sample_essay_are_found(default_advisor):
    essay = ESSAY.read_text("utf-8")

    def found(eagerness):
        advice = default_advisor.suggest(essay, eagerness)
        return [(each.observed, each.suggestions[0].relation) for each in advice]

    planted = [
        ("so", "contrast"),
        ("although", "cause"),
        ("However", "example"),
        ("because", "contrast"),
    ]
    assert len(set(planted) & set(found("eager"))) >= 3
    assert len(set(planted) & set(found("normal"))) >= 2
    assert len(set(found("normal")) - set(planted)) <= 1


def test_a_place_scores_the_same_alone_and_among_other_paragraphs(default_advisor):
    def probability(text):
        default_advisor.scorers["clauses"].memory.forget()
        advice = default_advisor.suggest(text, "eager")
        return next(a for a in advice if a.observed == "although").suggestions[0].probability

    place = "He failed the test although he had not studied."
    among = (
        f"The old ferry did not sail, and the wind rose.\n\n{place}\n\nWe left when it was late."
    )
    assert probability(among) == pytest.approx(probability(place), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["clauses", "sentences"])
def test_the_export_agrees_with_its_archive(default_advisor, unit):
    pairs = [
        Pair("We stayed in.", "It was raining."),
        Pair("It was cold.", "We swam.", before="I know."),
    ]
    archived = PredictorModel(load_predictor(pretrained_archive(unit), cuda_device=-1))
    exported = default_advisor.scorers[unit].model
    for pair in pairs:
        ours, theirs = (model.probabilities(pair) for model in (exported, archived))
        assert max(ours, key=ours.get) == max(theirs, key=theirs.get)
        # Each rounds to 8 bits in its own way.
        assert ours == pytest.approx(theirs, abs=ROUNDING)
        reversed_sides = exported.probabilities(Pair(pair.second, pair.first))
        assert reversed_sides != pytest.approx(theirs, abs=ROUNDING)


def test_advice_needs_neither_allennlp_nor_pytorch_on_first_use(default_advisor, hub, tmp_path):
    program = """
import platform, subprocess, sys
from dance_plugins.cli.main import main
platform.processor()  # h5py, which spaCy imports, runs a program for this. The answer is cached.
subprocess.run = None
main(["join", "It rained.", "We left."])
print({"allennlp", "torch", "transformers"} & set(sys.modules))
"""
    with hub():
        cache = {"DANCE_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", program]
        result = subprocess.run(command, env=os.environ | cache, capture_output=True)
    shutil.rmtree(tmp_path)
    assert result.stdout.endswith(b"we left.\nset()\n"), result.stderr


def test_join(default_advisor):
    joining = default_advisor.join("We cancelled the trip.", "The roads had flooded.")
    assert joining.needs_link
    assert "cause" in {link.relation for link in joining.links}


@pytest.mark.slow
def test_offline_with_no_base_model(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    offline["DANCE_CACHE_DIR"] = str(tmp_path)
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


def test_the_default_advice_on_each_kind_of_boundary(default_advisor):
    cases = [
        ("I like summer it is warm.", ["fused-sentence"]),
        ("The bus was late, we walked to school.", ["comma-splice"]),
        ("I was tired, however I went.", ["adverb-as-conjunction"]),
        ("It rained all day, therefore, we stayed at home.", ["adverb-as-conjunction"]),
        ("We stayed in. Because it rained.", ["fragment"]),
        ("It is clear, however, that the plan is too dear.", []),
        ("He said that if it rained, however, we would stay at home.", []),
        ("We will use the gift, however small it may be.", []),
        ("As the town grew, so did the demand.", []),
        ("Old cars have problems: brakes fail, tyres burst, doors rust, engines stall.", []),
        ("We sing, dance, eat, etc. at the fair.", []),
        ("Bikes are cheap. As many pupils live nearby, if not all, more of them could cycle.", []),
    ]
    missed = [
        (text, rules)
        for text, rules in cases
        if [a.rule for a in default_advisor.suggest(text)] != rules
    ]
    assert len(missed) <= 2, missed


@pytest.mark.usefixtures("default_advisor")
def test_the_gpu_check_accepts_the_shipped_models():
    assert shipped.main(-1) is None
