import io
import json
import re
import socket

import pytest

from dance_plugins.cli import join, suggest
from dance_plugins.cli.main import main
from tests.advising import sure_advisor

TEXT = "😀 Title\r\n\r\nWe left and it was \x1b[31m early.\r\n"


@pytest.fixture(autouse=True)
def advisor(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for command in (suggest, join):
        monkeypatch.setattr(command, "load_advisor", sure_advisor)


def test_json_from_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert main(["suggest", "--json"]) == 0
    (advice,) = json.loads(capsys.readouterr().out)
    (suggestion,) = advice.pop("suggestions")
    assert advice == {
        **{"file": "<stdin>", "start": 19, "end": 22, "kind": "replace", "observed": "and"},
        **{"line": 3, "column": 9, "format_version": 1},
    }
    assert suggestion == {
        **{"connective": "but", "relation": "contrast", "probability": pytest.approx(1, abs=1e-3)},
        "rewrite": "We left, but it was \x1b[31m early.",
        "edit": {"start": 18, "end": 22, "text": ", but"},
    }


def test_a_folder_gets_a_summary_and_a_bad_file_costs_nothing_else(tmp_path, capsys):
    (tmp_path / "class").mkdir()
    files = {"a.txt": "", "b.md": TEXT, "c.txt": "We left, but it was early.", "d.png": "x"}
    for name, text in files.items():
        (tmp_path / "class" / name).write_bytes(text.encode())
    assert main(["suggest", "class", "missing.txt"]) == 1
    out, err = capsys.readouterr()
    assert 'class/b.md:3:9: replace "and"\n  100%  but (contrast)\n' in out
    assert "\x1b" not in out
    assert "class/c.txt: no advice" in out
    assert re.search(r"\nand +1 +1 +0\nbut +1 +0 +1\n", out)
    for message in ("a.txt: the text is empty", "d.png: left out", "missing.txt: cannot be read"):
        assert message in err


def test_an_ascii_terminal(monkeypatch):
    monkeypatch.setattr("sys.stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["join", "Zoë left.", "It was early."]) == 0
    out.flush()
    assert b"Zo\\xeb left, but" in out.buffer.getvalue()


def test_join(capsys):
    assert main(["join", "We left.", "It was early."]) == 0
    assert "but (contrast)\n        We left, but it was early.\n" in capsys.readouterr().out


def test_serve_names_a_busy_port(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(port := taken.getsockname()[1])]) == 1
    assert f"cannot listen on 127.0.0.1:{port}" in capsys.readouterr().err
