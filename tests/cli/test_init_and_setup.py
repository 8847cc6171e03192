import subprocess
import sys

import pytest

from dance_plugins.cli import setup
from dance_plugins.cli.main import main


def test_init_keeps_what_the_user_wrote(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".allennlp_plugins").write_text("my_plugin")
    config = tmp_path / "training_configs/dance_ga.jsonnet"
    assert main(["init"]) == 0
    original = config.read_text()
    config.write_text("mine")

    assert main(["init"]) == 0
    assert config.read_text() == "mine" and "--force" in capsys.readouterr().out
    assert (tmp_path / ".allennlp_plugins").read_text() == "my_plugin\ndance_plugins.plugin\n"
    assert main(["init", "--force"]) == 0
    assert config.read_text() == original


@pytest.fixture
def commands(monkeypatch):
    """Records the commands that install something. Only pip's succeed."""
    commands = []

    def run(command, **_):
        if "-c" in command:
            return subprocess.CompletedProcess(command, 0)
        commands.append([part for part in command if part != sys.executable])
        return subprocess.CompletedProcess(command, 0 if "pip" in command else 1)

    monkeypatch.setattr(subprocess, "run", run)
    return commands


def test_setup_does_nothing_twice(commands):
    assert (main(["setup"]), commands) == (0, [])


def test_setup_installs_what_is_missing_and_allennlp_without_its_pins(commands, monkeypatch):
    real, missing = setup._installed_version, ("allennlp", "lmdb")
    monkeypatch.setattr(setup, "_installed_version", lambda n: None if n in missing else real(n))
    assert main(["setup"]) == 0
    assert [command[3:] for command in commands] == [["lmdb"], ["--no-deps", "allennlp==2.10.1"]]


def test_a_failed_download_says_what_to_try(commands, capsys):
    assert main(["setup", "--spacy-model", "en_no_such"]) == 1
    assert "python -m spacy download en_no_such" in capsys.readouterr().err


def test_setup_uses_uv_where_there_is_no_pip(commands, monkeypatch):
    real = setup._installed_version
    monkeypatch.setattr(setup, "_installed_version", lambda n: None if n == "lmdb" else real(n))
    monkeypatch.setattr(setup.importlib.util, "find_spec", lambda _: None)
    monkeypatch.setattr(setup.shutil, "which", lambda name: name)
    assert (main(["setup"]), commands) == (0, [["uv", "pip", "install", "--python", "lmdb"]])


def test_setup_is_not_ready_if_no_model_loads(monkeypatch, capsys):
    monkeypatch.setattr(setup, "_LOAD_CHECK", "raise SystemExit(1)")
    assert main(["setup"]) == 1
    out, err = capsys.readouterr()
    assert "ready" not in out and "a model does not load" in err
