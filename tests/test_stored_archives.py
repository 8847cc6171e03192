"""Archives written by released versions still load and predict the same. Never rewrite them."""

import json
from pathlib import Path

import pytest

from dance_plugins import load_predictor

ARCHIVES = sorted(Path(__file__).with_name("archives").glob("v*/*.tar.gz"))


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_archive_predicts_as_it_did(archive):
    files = archive.parent.glob("expected*.json")
    expected = {k: v for file in files for k, v in json.loads(file.read_bytes()).items()}
    predictor = load_predictor(archive, cuda_device=-1)
    prediction = predictor.predict("The baker opened the shop.", "We had lost the map.")
    assert prediction["probabilities"] == pytest.approx(
        expected[archive.name.removesuffix(".tar.gz")], abs=1e-5
    )
