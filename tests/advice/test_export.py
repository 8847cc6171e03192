"""The ONNX graphs of the shipped models, and the cache that holds them."""

import json
import os
import shutil
import zipfile
from collections import Counter
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from safetensors.numpy import load

from dance_plugins import DanceError
from dance_plugins.export.bundle import BUNDLES, CONTENTS, OWN_WEIGHTS, bundle_path
from dance_plugins.export.release import make_bundle
from dance_plugins.inference import export_cache
from dance_plugins.inference.exported import _start_session, shipped_export
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.storage.reading import checksum

SMALL = bundle_path("annotator_fast")


def test_the_transformers_multiply_in_integers(default_advisor, shared_cache):
    with shared_cache():
        folder = shipped_export("tagger").folder
    for name, layers in (("encoder", 22), ("tagger", 22)):
        graph = onnx.load(folder / f"{name}.onnx", load_external_data=False).graph
        assert Counter(node.op_type for node in graph.node)["MatMulInteger"] == 3 * layers
    assert sum(path.stat().st_size for path in folder.iterdir()) < 400_000_000


@pytest.fixture
def export(tmp_path, monkeypatch):
    made, unpack = [], export_cache.unpack
    monkeypatch.setenv("DANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(export_cache, "unpack", lambda *a: made.append(a) or unpack(*a))
    return SimpleNamespace(made=made, prepare=lambda: export_cache.prepare(SMALL, 20, "Preparing"))


def with_a_flipped_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("name", ["annotator_fast.onnx", "manifest.json"])
@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b"", with_a_flipped_bit],
    ids=["cut", "empty", "changed"],
)
def test_a_damaged_export_is_made_anew(export, name, damage):
    folder, settings = export.prepare()
    assert export.prepare() == (folder, settings) and len(export.made) == 1
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    assert export.prepare() == (folder, settings) and len(export.made) == 2


def test_old_and_unfinished_exports_are_removed(export, tmp_path):
    for name in ("exported-0123", "exported-4567.partial"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "encoder.onnx").touch()
    (tmp_path / "exported-0123/manifest.json").write_text("{}")
    for name in ("exported-annotator_fast-89ab", "exported-annotator-cdef"):
        (tmp_path / name).mkdir()
    folder, _ = export.prepare()
    assert {p.name for p in tmp_path.iterdir() if p.is_dir()} == {
        "exported-annotator-cdef",
        folder.name,
    }


def test_a_session_uses_only_the_cores_of_its_process(monkeypatch, shared_cache):
    """With 0 threads, ONNX Runtime would pin one thread to each core of the machine."""
    with shared_cache():
        path = shipped_export("annotator_fast").folder / "annotator_fast.onnx"
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {4, 5, 6}, raising=False)
    assert _start_session(path).get_session_options().intra_op_num_threads == 3


def test_a_full_disk_is_noticed_first(export, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    with pytest.raises(DanceError, match=r"only 3 MB are free.*DANCE_CACHE_DIR"):
        export.prepare()
    assert export.made == []


def bundled(path):
    """A bundle's description, the operators of its graphs, and the numbers that it holds."""
    with zipfile.ZipFile(path) as archive:
        contents, arrays = json.loads(archive.read(CONTENTS)), load(archive.read(OWN_WEIGHTS))
        names = [name for name in archive.namelist() if name.endswith(".onnx")]
        graphs = {name: onnx.load_from_string(archive.read(name)).graph for name in names}
    for name, graph in graphs.items():
        inside = (tensor for tensor in graph.initializer if not tensor.external_data)
        arrays |= {f"{name}/{t.name}": onnx.numpy_helper.to_array(t) for t in inside}
    return contents, {name: [n.op_type for n in g.node] for name, g in graphs.items()}, arrays


@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_is_of_the_shipped_archives(name):
    expected = {model: checksum(pretrained_archive(model)) for model in BUNDLES[name]}
    assert bundled(bundle_path(name))[0]["archives"] == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_equals_a_fresh_export(name, tmp_path, shared_cache):
    with shared_cache():
        make_bundle(name, tmp_path / "fresh.zip")
    (*fresh, fresh_arrays), (*shipped, arrays) = map(
        bundled, (tmp_path / "fresh.zip", bundle_path(name))
    )
    assert fresh == shipped and fresh_arrays.keys() == arrays.keys()
    # The scales are measured in a forward pass, whose last bits depend on the CPU.
    for key, array in arrays.items():
        np.testing.assert_allclose(fresh_arrays[key], array, rtol=1e-3, atol=1e-7, err_msg=key)
