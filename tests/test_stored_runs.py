"""Runs and reports written by released versions still open. Never rewrite them."""

import json
from pathlib import Path

import pytest

from dance_plugins.cli.main import main


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("stored").glob("v*")))
@pytest.mark.parametrize("name", ["run", "report.json"])
def test_it_gives_the_scores_that_it_gave(tmp_path, stored, name):
    assert main(["report", str(stored / name), "--out", str(tmp_path)]) == 0
    then, now = (
        json.loads((folder / "report.json").read_text())["datasets"]["sample"]["models"]["ngrams"]
        for folder in (stored, tmp_path)
    )
    assert now["macro_f1"]["value"] == then["macro_f1"]["value"] > 0
    assert (now["confusion"], now["runs"]) == (then["confusion"], then["runs"])


def test_stored_scores_give_what_their_run_gave(tmp_path):
    stored = Path(__file__).with_name("stored") / "v1"
    assert main(["report", str(stored / "scores"), "--out", str(tmp_path)]) == 0
    then, now = (
        json.loads((folder / "report.json").read_text())["datasets"]["sample"]["models"]["ngrams"]
        for folder in (stored, tmp_path)
    )
    assert (now["confusion"], now["macro_f1"]["value"]) == (
        then["confusion"],
        then["macro_f1"]["value"],
    )
