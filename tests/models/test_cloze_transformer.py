import pytest
import torch
from transformers import AutoModel

from dance_plugins import load_predictor
from dance_plugins.nn.blank_encoder import BlankEncoder
from tests.training import train


@pytest.mark.parametrize(
    ("trainable_layers", "changed", "encoded"),
    [
        ("0", set(), 21),
        ("1", {"layer.1"}, 3 * 42),
        ("null", {"embeddings", "layer.0", "layer.1"}, 3 * 42),
    ],
)
def test_what_learns_and_how_often_it_encodes(
    tmp_path, monkeypatch, small_dataset, tiny_transformer, trainable_layers, changed, encoded
):
    rows, forward = [], BlankEncoder.forward
    monkeypatch.setattr(
        BlankEncoder, "forward", lambda self, **t: rows.append(len(t["ids"])) or forward(self, **t)
    )
    changes = f"trainable_layers:: {trainable_layers}, trainer+: {{ num_epochs: 3 }}"
    train("transformer", tmp_path, small_dataset, changes, DANCE_TRANSFORMER=tiny_transformer)
    assert sum(rows) == encoded

    before = AutoModel.from_pretrained(tiny_transformer).state_dict()
    loaded = load_predictor(tmp_path / "model.tar.gz", cuda_device=-1)._model
    after = loaded.encoder.transformer.state_dict()
    parts = ("embeddings", "layer.0", "layer.1")
    different = [name for name in after if not torch.equal(before[name], after[name])]
    assert {part for part in parts if any(part in name for name in different)} == changed
    saved = torch.load(tmp_path / "best.th")
    assert {part for part in parts if any(part in name for name in saved)} == changed
