import pytest

from dance_plugins import DanceError
from dance_plugins.experiments.grid import read_grid
from tests.training import ROOT


def grid(tmp_path, text):
    (tmp_path / "grid.jsonnet").write_text(text, encoding="utf-8")
    return read_grid(tmp_path / "grid.jsonnet")


def test_runs_are_the_product_with_a_baseline_added(tmp_path):
    model = "{ data: std.extVar('DANCE_DATASET'), twice: 2 * self.random_seed }"
    runs = grid(
        tmp_path, f"{{ models: {{ m: {model} }}, datasets: {{ d: 'x/y' }}, seeds: [1, 2] }}"
    )
    assert [run.name for run in runs] == ["d/ngrams/seed-13", "d/m/seed-1", "d/m/seed-2"]
    seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), 2)
    assert runs[2].config() == {"data": "x/y", "twice": 4, **seeds}
    assert runs[0].config()["train_data_path"] == "x/y/train"


def test_a_broken_config_fails_alone(tmp_path):
    runs = grid(tmp_path, "{ models: { a: error 'no good', b: {} }, datasets: { d: 'sample' } }")
    with pytest.raises(DanceError, match=r"no good\n.*grid.jsonnet:1"):
        runs[1].config()
    assert runs[2].config()["random_seed"] == 13


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{ models: ", r"grid.jsonnet:1"),
        ("[]", "no runs"),
        ("{ models: ['a'], datasets: { d: 'x' } }", "grid 1: a grid is an object"),
        ("{ models: { a: {} }, datasets: { d: 'x' }, seed: 1 }", "seed: Extra inputs"),
        ("{ models: { a: {} }, datasets: ['x'] }", "datasets: .* valid dictionary"),
        ("{ models: { a: {} }, datasets: { d: 'x' }, seeds: [1.5] }", "seeds.0: .* valid integer"),
        ("{ models: { a: {} }, datasets: { d: 'x' }, seeds: [1, 1] }", "listed twice"),
        ("{ models: { '../a': {} }, datasets: { d: 'x' } }", "names a folder"),
        ("{ models: { majority: {} }, datasets: { d: 'x' } }", "is reserved"),
        (
            "{ models: { a: {} }, datasets: { d: { file: 'x' } } }",
            "datasets.d.path: Field required",
        ),
        ("[{ models: { [x]: {} }, datasets: { d: x } } for x in ['a', 'b']]", "grid 2: .* differs"),
    ],
)
def test_a_bad_grid(tmp_path, text, message):
    with pytest.raises(DanceError, match=message):
        grid(tmp_path, text)


def test_a_grid_as_windows_saves_it(tmp_path):
    assert len(grid(tmp_path, "\ufeff{ models: { a: {} },\r\n datasets: { d: 'x' } }\r\n")) == 2


@pytest.mark.parametrize("path", sorted(ROOT.glob("research/[!.]*.jsonnet")), ids=lambda p: p.stem)
def test_the_projects_own_grids_give_configs(path):
    runs = {run.model: run for run in read_grid(path)}
    assert all("type" in run.config()["model"] for run in runs.values())
