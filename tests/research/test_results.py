import json
import re
import shutil

import pytest

from dance_plugins.cli.main import main
from tests.training import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    page = shutil.copy(ROOT / "docs/tables.md", folder)
    scores, published = (str(ROOT / "research" / n) for n in ("scores/papers", "published.json"))
    compared = " ".join(re.findall(r"--compare \S+ \S+", (ROOT / "Makefile").read_text())).split()
    outputs = ["--insert", str(page), "--out", str(folder / "report")]
    assert main(["report", scores, "--published", published, *compared, *outputs]) == 0
    return folder


def test_the_results_page_is_what_the_committed_scores_give(results):
    assert (results / "tables.md").read_bytes() == (ROOT / "docs/tables.md").read_bytes()


def test_no_model_of_the_results_has_collapsed_to_one_label(results):
    datasets = json.loads((results / "report/report.json").read_text())["datasets"]
    margins = {}
    for name, dataset in datasets.items():
        scores = {model: row["validation_macro_f1"] for model, row in dataset["models"].items()}
        majority = scores.pop("majority")
        margins |= {(name, model): score - majority for model, score in scores.items()}
    assert min(margins.values()) > 0.05, min(margins, key=margins.get)
