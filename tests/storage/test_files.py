import gzip

import pytest

from dance_plugins.errors import DanceError
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.writing import atomic_write


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\0\0\0\x08 and more bytes", "not a text file"),
        (gzip.compress(b"some text\n" * 99)[:-12], "damaged"),
        (b"a" * (1 << 24) + b"caf\x81", "encoding"),
    ],
    ids=["binary", "cut short", "late bad byte"],
)
def test_an_unreadable_file_is_named(tmp_path, data, cause):
    (tmp_path / "input").write_bytes(data)
    with (
        pytest.raises(DanceError, match=f"input: .*{cause}"),
        open_text(tmp_path / "input") as f,
    ):
        f.read()


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_a_write_goes_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with atomic_write(tmp_path / "link") as file:
        file.write("new")
    assert (tmp_path / "real").read_text() == "new"
