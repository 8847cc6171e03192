"""An archive is data, and is checked as a whole."""

import io
import json
import subprocess
import sys
import tarfile

import pytest

from dance_plugins import DanceError, load_predictor
from tests.training import ROOT

STORED = ROOT / "tests/archives/v1/word_pairs.tar.gz"


@pytest.fixture
def altered(tmp_path):
    def write(name, change):
        with tarfile.open(STORED) as source, tarfile.open(tmp_path / "a.tar.gz", "w:gz") as out:
            for member in filter(tarfile.TarInfo.isfile, source):
                content = source.extractfile(member).read()
                content = change(content) if member.name == name else content
                member.size = len(content)
                out.addfile(member, io.BytesIO(content))
        return tmp_path / "a.tar.gz"

    return write


def with_parts(**parts):
    return lambda content: json.dumps(json.loads(content) | parts).encode()


@pytest.mark.parametrize("part", ["dataset_reader", "model"])
def test_a_type_of_another_kind_is_never_called(altered, tmp_path, part):
    command = {"type": "subprocess.run", "args": ["touch", str(tmp_path / "ran")]}
    with pytest.raises(DanceError, match=r"refused: .*subprocess\.run"):
        load_predictor(altered("config.json", with_parts(**{part: command})))
    assert not (tmp_path / "ran").exists()


def test_a_dotted_type_of_the_right_kind_loads(altered):
    def change(content):
        return content.replace(
            b'"sparse_logistic"', b'"dance_plugins.models.sparse_logistic.SparseLogisticModel"'
        )

    assert load_predictor(altered("config.json", change)).labels


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("config.json", lambda content: b"local x = 1; " + content, "not plain JSON"),
        ("config.json", with_parts(x={"kwargs": {"trust_remote_code": True}}), "trust_remote_code"),
        ("dance/manifest.json", lambda _: b"[]", "manifest.json is damaged"),
        ("dance/manifest.json", lambda _: b'{"format_version": "1"}', "manifest.json is damaged"),
        ("weights.th", lambda content: content[:99], "cannot load the model"),
        ("weights.th", lambda _: b"junk", "cannot load the model"),
    ],
)
def test_a_bad_part_is_named(altered, name, change, message):
    with pytest.raises(DanceError, match=rf"a\.tar\.gz: .*{message}"):
        load_predictor(altered(name, change))


def test_a_flipped_bit_is_noticed_wherever_it_is(tmp_path):
    content = STORED.read_bytes()
    for at in [*range(100, len(content), 97), len(content) - 6]:
        (tmp_path / "a.tar.gz").write_bytes(
            content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]
        )
        with pytest.raises(DanceError, match=r"damaged|refused"):
            load_predictor(tmp_path / "a.tar.gz")


def test_the_scratch_file_of_a_killed_writer_is_removed_and_a_live_ones_is_not(tmp_path):
    from dance_plugins.storage.writing import atomic_write

    program = """
import os, sys
from dance_plugins.storage.writing import atomic_write
with atomic_write(sys.argv[1]):
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "a"])
    assert len(list(tmp_path.iterdir())) == 1
    with atomic_write(tmp_path / "a"), atomic_write(tmp_path / "a"):
        assert len(list(tmp_path.iterdir())) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["a"]
