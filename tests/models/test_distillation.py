import json
import shutil

import numpy as np
import pytest
import torch
from allennlp.data import Vocabulary

from dance_plugins import DanceError, load_predictor
from dance_plugins.data import teacher
from dance_plugins.data.datasets import read_pairs
from dance_plugins.data.fields import NO_LABEL
from dance_plugins.data.pair_loader import PairLoader
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.models.connective_model import ConnectiveModel
from tests.training import train, write_pairs

PAIRS = [("We left.", "It rained.", "so"), ("The bell rang.", "Nobody came.", "if")]


def soft_targets(path, archive):
    loader = PairLoader(PairReader(), str(path), batch_size=8, teacher=str(archive))
    loader.index_with(
        Vocabulary(tokens_to_add={"labels": sorted({p.label for p in read_pairs(str(path))})})
    )
    (batch,) = loader
    return dict(zip((p.line for p in batch["place"]), batch["soft_targets"].tolist(), strict=True))


def test_the_targets_are_the_teachers_over_the_students_labels_and_are_cached(
    tmp_path, trained_archive, monkeypatch
):
    path, state = write_pairs(tmp_path / "pairs.jsonl", PAIRS), torch.get_rng_state()
    targets = soft_targets(path, trained_archive)
    assert torch.equal(torch.get_rng_state(), state)
    for line, (first, second, _) in enumerate(PAIRS, 1):
        scores = load_predictor(trained_archive).predict(first, second)["probabilities"]
        expected = np.array([scores["if"], scores["so"]])
        assert targets[line] == pytest.approx(expected / expected.sum(), abs=1e-5)
    monkeypatch.setattr(teacher, "load_archive", None)
    assert soft_targets(path, trained_archive) == targets


def test_a_missing_teacher_or_label_is_named(tmp_path, trained_archive):
    path = write_pairs(tmp_path / "pairs.jsonl", [("A.", "B.", "nor")])
    with pytest.raises(DanceError, match='does not know the label "nor"'):
        soft_targets(path, trained_archive)
    with pytest.raises(DanceError, match=r"none\.tar\.gz: there is no such model archive"):
        soft_targets(path, "none.tar.gz")


def test_the_loss_mixes_the_weighted_gold_part_and_the_softened_teachers_part():
    vocab = Vocabulary(tokens_to_add={"labels": ["a", "b"]})
    model = ConnectiveModel(vocab, {"a": 3}, teacher_weight=0.25, teacher_temperature=2)
    logits, targets = torch.tensor([[0.2, 0.8]]).log(), torch.tensor([[0.9, 0.1]])
    loss = model._output(logits, torch.tensor([0]), None, targets)["loss"]
    soft = -(0.75 * np.log(1 / 3) + 0.25 * np.log(2 / 3))  # The square roots, normalized.
    assert loss.item() == pytest.approx(0.75 * 3 * -np.log(0.2) + 0.25 * 4 * soft)


@pytest.mark.slow
@pytest.mark.parametrize("config", ["cnn", "ngrams"])
def test_a_student_learns_from_its_teacher_when_the_gold_labels_are_wrong(
    tmp_path, cue_dataset, config
):
    vocabulary = "vocabulary+: { min_samples: 1 },"
    train("ngrams", tmp_path / "teacher", cue_dataset, vocabulary + "trainer+: { patience: null }")
    pairs = read_pairs(f"{cue_dataset}/train")
    data = shutil.copytree(cue_dataset, tmp_path / "data")
    shifted = [(p.first, p.second, pairs[n - 1].label) for n, p in enumerate(pairs)]
    write_pairs(data / "train.jsonl", shifted)
    changes = f"teacher:: {json.dumps(str(tmp_path / 'teacher/model.tar.gz'))},"
    changes += "model+: { teacher_weight: 1 }, trainer+: { num_epochs: 15, patience: null, "
    changes += "checkpointer: null, optimizer+: { lr: %g } }," % (
        0.003 if config == "cnn" else 0.05
    )
    _, metrics = train(config, tmp_path / "student", data, changes + vocabulary * (config != "cnn"))
    assert metrics["best_validation_accuracy"] > 0.9
    shutil.rmtree(tmp_path / "teacher")
    assert load_predictor(tmp_path / "student/model.tar.gz").labels


def test_the_prior_correction_uses_the_shares_of_the_targets():
    vocab = Vocabulary(tokens_to_add={"labels": ["a", "b"]})
    model = ConnectiveModel(vocab, prior_correction=1, teacher_weight=0.75)
    label, shares = torch.tensor([0, 0, 0, 1, NO_LABEL]), torch.tensor([0.75] * 3 + [0.25, 1])
    model._output(torch.zeros(5, 2), label, shares, torch.tensor([[0.2, 0.8]] * 5))
    # Four pairs give a quarter of their weight to gold labels, and the fifth gives none.
    expected = 0.2 * np.array([0.75, 0.25]) + 0.8 * np.array([0.2, 0.8])
    assert model.label_shares.tolist() == pytest.approx(expected)


def test_the_whole_loss_of_an_unlabelled_pair_is_the_teachers():
    model = ConnectiveModel(Vocabulary(tokens_to_add={"labels": ["a", "b"]}), teacher_weight=0.25)
    logits, targets = torch.tensor([[0.2, 0.8]]).log(), torch.tensor([[0.9, 0.1]])
    loss = model._output(logits, torch.tensor([NO_LABEL]), None, targets)["loss"]
    assert loss.item() == pytest.approx(-0.9 * np.log(0.2) - 0.1 * np.log(0.8))


@pytest.fixture(scope="module")
def cue_teacher(tmp_path_factory, cue_dataset):
    run = tmp_path_factory.mktemp("teacher")
    changes = "vocabulary+: { min_samples: 1 }, trainer+: { patience: null }"
    train("ngrams", run, cue_dataset, changes)
    return str(run / "model.tar.gz")


def test_unlabelled_pairs_teach_what_the_labelled_ones_do_not(tmp_path, cue_dataset, cue_teacher):
    data = shutil.copytree(cue_dataset, tmp_path / "data")
    write_pairs(data / "train.jsonl", [("A.", "B.", label) for label in ("because", "but", "when")])
    more = [(p.first, p.second) for p in read_pairs(f"{cue_dataset}/train")]
    path = write_pairs(data / "more.jsonl", more)
    changes = f"""teacher:: '{cue_teacher}', unlabelled:: '{path}',
        vocabulary+: {{ min_samples: 1 }}, trainer+: {{ patience: null, checkpointer: null }}"""
    model, metrics = train("ngrams", tmp_path / "student", data, changes)
    assert sorted(model.labels) == ["because", "but", "when"]
    assert metrics["best_validation_accuracy"] > 0.9


def test_surplus_unlabelled_pairs_of_a_label_are_dropped(tmp_path, cue_dataset, cue_teacher):
    pairs = read_pairs(f"{cue_dataset}/train")
    more = [(p.first, p.second) for n, p in enumerate(pairs) if p.label == "but" or n < 6]
    path = {"path": f"{cue_dataset}/test", "unlabelled": str(write_pairs(tmp_path / "a", more))}
    with pytest.raises(DanceError, match="unlabelled pairs need a teacher"):
        PairLoader(PairReader(), path, 999)
    loader = PairLoader(PairReader(), path, 999, teacher=cue_teacher, unlabelled_per_label=5)
    loader.index_with(Vocabulary(tokens_to_add={"labels": ["because", "but", "when"]}))
    (batch,) = loader
    taught = batch["soft_targets"][batch["label"] == NO_LABEL].argmax(dim=1)
    assert taught.bincount().tolist() == [2, 5, 2]
    assert (batch["label"] != NO_LABEL).sum() == len(read_pairs(f"{cue_dataset}/test"))


def test_recombined_pairs_mix_the_sides_of_one_label(tmp_path, cue_teacher):
    rows = [(f"First {k} {n}.", f"Second {k} {n}.", k) for k in ("but", "when") for n in range(9)]
    path = {"path": str(write_pairs(tmp_path / "a", rows)), "recombined": 50}
    more = read_pairs(path)[len(rows) :]
    assert len(more) == 50 and len({(p.first, p.second) for p in more}) > 25
    assert all(p.first.split()[1] == p.second.split()[1] for p in more)
    assert more == read_pairs(path)[len(rows) :]
    loader = PairLoader(PairReader(), path, 999, teacher=cue_teacher)
    loader.index_with(Vocabulary(tokens_to_add={"labels": ["because", "but", "when"]}))
    (batch,) = loader
    assert (batch["label"] == NO_LABEL).sum() == 50
