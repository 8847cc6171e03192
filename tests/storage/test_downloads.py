import hashlib
import time

import pytest

from dance_plugins import DanceError
from dance_plugins.corpora.texts import text_files
from dance_plugins.storage.downloads import Published

FILES = {f"{n}.txt": f"Book {n}.".encode() for n in range(3)}
BOOKS = Published("books", "repo", {n: hashlib.sha256(b).hexdigest() for n, b in FILES.items()})


@pytest.fixture(autouse=True)
def waits(publisher, monkeypatch):
    (publisher / "repo").mkdir()
    for name, content in FILES.items():
        (publisher / "repo" / name).write_bytes(content)
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


def fetch_all():
    return {name: path.read_bytes() for name, path in text_files(BOOKS).items()}


def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_asks(network, waits):
    network.faults += [None, (429, {"Retry-After": "17"}), (503, {"Retry-After": "3"})]
    assert fetch_all() == FILES
    assert waits == [17, 3]


def test_a_transfer_that_breaks_off_is_repeated(network):
    network.faults += [(200, {"Content-Length": "7"})]
    assert fetch_all() == FILES
    assert network.requests == ["0.txt", *FILES]


def test_a_failed_download_resumes_at_the_file_that_failed(network):
    network.faults += [None, *[(500, {})] * 8]
    with pytest.raises(DanceError, match=r"cannot download \S+1\.txt \(500.*again to resume"):
        fetch_all()
    network.requests.clear()
    assert fetch_all() == FILES
    assert network.requests == ["1.txt", "2.txt"]


def test_a_missing_file_is_not_retried(network, publisher):
    (publisher / "repo/0.txt").unlink()
    with pytest.raises(DanceError, match="404"):
        fetch_all()
    assert network.requests == ["0.txt"]
