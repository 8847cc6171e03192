"""A finished run or stored scores serve only the experiment that they came from."""

import json
import re
import shutil
from pathlib import Path

import pytest

from dance_plugins.cli.main import main
from tests.training import config_text, train

pytestmark = pytest.mark.slow

SHORT = "trainer+: { num_epochs: 1 },"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, small_dataset):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(small_dataset, "data")


def experiment(changes="", *options, dataset="'data'", seeds=(13,)):
    models = f"{{ ngrams: {config_text('ngrams', SHORT + changes)} }}"
    grid = f"{{ models: {models}, datasets: {{ d: {dataset} }}, seeds: {list(seeds)} }}"
    Path("g.jsonnet").write_text(grid)
    return main(["experiment", "g.jsonnet", *options])


def test_another_parent_or_label_mix_is_another_run(capsys):
    train("ngrams", "parent", "data", SHORT)
    child = "start_from:: 'parent/model.tar.gz'"
    assert experiment(child) == experiment(child) == 0
    assert experiment(child, dataset="{ path: 'data', label_mix: { so: 1 } }") == 1
    train("ngrams", "other", "data", SHORT + "random_seed: 1")
    shutil.copy("other/model.tar.gz", "parent")
    assert experiment(child) == 1
    changed = re.findall("its (.*) changed", capsys.readouterr().out)
    assert changed == ["label_mix", "input parent/model.tar.gz"]


def test_stored_test_scores_are_not_replaced(capsys):
    stored = Path("scores/d/ngrams/seed-13.json")
    assert experiment("", "--scores", "scores") == 0
    before = stored.read_bytes()
    assert experiment("", "--out", "tuning", "--validation-only") == 0
    assert experiment("", "--out", "tuning", "--validation-only", "--scores", "scores") == 0
    assert experiment("batch_size:: 5", "--out", "other") == 0
    assert experiment("batch_size:: 5", "--out", "other", "--scores", "scores") == 1
    assert "scores of a run whose config differs" in capsys.readouterr().out
    assert stored.read_bytes() == before
    assert experiment("batch_size:: 5", "--out", "other", "--scores", "scores", "--force") == 0
    assert json.loads(stored.read_text())["record"]["config"]["data_loader"]["batch_size"] == 5


def test_a_foreign_folder_in_the_place_of_a_run_is_kept():
    (notes := Path("runs/g/d/ngrams/seed-13/training/notes.txt")).parent.mkdir(parents=True)
    notes.write_text("mine")
    assert (experiment(), notes.read_text()) == (1, "mine")


def test_the_majority_baseline_has_the_renamed_labels_and_tables_agree():
    rows = [f"d{n}\tA {n % 4} b\tC {n % 3} d\t1<2\t{'xxyz'[n % 7 % 4]}\n" for n in range(28)]
    Path("a.rels").write_text("doc\tunit1_txt\tunit2_txt\tdir\tlabel\n" + "".join(rows))
    changes = "dataset_reader+: { type: 'disrpt', rename: { x: 'w' } }, batch_size:: 2,"
    changes += "".join(f"{split}_data_path: 'a.rels'," for split in ("train", "validation", "test"))
    assert experiment(changes, seeds=(1, 2, 3)) == main(["report", "runs/g"]) == 0
    models = json.loads(Path("report/report.json").read_text())["datasets"]["d"]["models"]
    assert models["majority"]["accuracy"]["value"] == pytest.approx(4 / 7, abs=1e-6)
    by_seed = [run["macro_f1"] for run in models["ngrams"]["runs"]]
    assert len(set(by_seed)) > 1
    assert models["ngrams"]["macro_f1"]["value"] == pytest.approx(sum(by_seed) / 3, abs=2e-6)
    latex, markdown = (Path("report", name).read_text() for name in ("tables/d.tex", "report.md"))
    assert f"& {100 * sum(by_seed) / 3:.1f} $\\pm$" in latex
    gap, p = re.search(r"\| majority \|(?:.*?\|){3} (.*?) \| (.*?) \|", markdown).groups()
    assert f"{gap} & {p}" in latex.replace("$-$", "-")
