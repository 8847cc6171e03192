import json
import shutil

import numpy as np
import pytest
import torch
from allennlp.data import Vocabulary

from dance_plugins import DanceError, load_predictor
from dance_plugins.data import teacher
from dance_plugins.data.datasets import read_pairs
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
