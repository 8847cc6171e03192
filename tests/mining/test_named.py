import bz2
import hashlib
import json
import shutil

import pytest

from dance_plugins import DanceError
from dance_plugins.cli.main import main
from dance_plugins.corpora import texts
from dance_plugins.data.datasets import SPLITS, read_pairs
from dance_plugins.mining import named

BOOKS = {
    f"pg{n}-content.html": (
        f"<p>The man {n} stayed at home because the road was wet.\n"
        f"<p>The girl {n} locked the door before she left the house.\n"
        f"<p>The boy who had {n} dogs opened the gate, but the sheep stayed in the field.\n"
    ).encode()
    for n in range(8)
}
AUTHORS = "Book_Name;book_id;Author_Name\n" + "".join(
    f"Caf\xe9;pg{n}.epub;Writer{n // 2}| Given{n}\n" for n in range(8)
)


@pytest.fixture
def books(publisher, monkeypatch):
    for published, files in (
        (texts.FICTION, BOOKS),
        (texts.AUTHORS, {"master996.csv": AUTHORS.encode("cp1252")}),
    ):
        (folder := publisher / published.location).mkdir(parents=True, exist_ok=True)
        for name in list(published.checksums):
            monkeypatch.delitem(published.checksums, name)
        for name, content in files.items():
            (folder / name).write_bytes(content)
            monkeypatch.setitem(published.checksums, name, hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(named, "available_cores", lambda: 1)


def corpus(name):
    return {s: [(p.first, p.label, p.source) for p in read_pairs(f"{name}/{s}")] for s in SPLITS}


def test_the_books_are_downloaded_mined_once_and_split_by_author(books, monkeypatch, capsys):
    eight = corpus("books8")
    named._corpus.cache_clear()
    monkeypatch.setattr(named, "mine_corpus", None)
    assert corpus("books5") == {s: [p for p in eight[s] if p[1] != "before"] for s in SPLITS}
    authors = [{int(source[2]) // 2 for *_, source in eight[split]} for split in SPLITS]
    assert all(authors) and sorted(a for split in authors for a in split) == [0, 1, 2, 3]
    assert main(["corpus", "books8"]) == 0
    out = capsys.readouterr().out
    assert "50.0%" in out and "Source documents: 8" in out and "punctuation: 5.00" in out


def test_compressed_files_in_the_data_folder_give_the_same_pairs(books, tmp_path, monkeypatch):
    downloaded = corpus("books8")
    (tmp_path / "data/fiction").mkdir(parents=True)
    for number, (name, content) in enumerate(reversed(BOOKS.items())):
        name, content = (f"{name}.bz2", bz2.compress(content)) if number % 2 else (name, content)
        (tmp_path / "data/fiction" / name).write_bytes(content)
    monkeypatch.setenv("DANCE_DATA_DIR", str(tmp_path / "data"))
    assert corpus("books8") == downloaded
    (tmp_path / "data/fiction/pg0-content.html.bz2").write_bytes(bz2.compress(b"x" * 999)[:-9])
    named._corpus.cache_clear()
    with pytest.raises(DanceError, match="damaged"):
        corpus("books8")


def test_the_ratings_are_fetched_by_name(publisher, monkeypatch, tmp_path):
    from dance_plugins.corpora.ratings import _PUBLISHED

    content = b"1\tthen\tthen\n1\tand\tthen\n"
    (folder := publisher / _PUBLISHED.location).mkdir(parents=True)
    (folder / "human_ratings.tsv").write_bytes(content)
    monkeypatch.setitem(
        _PUBLISHED.checksums, "human_ratings.tsv", hashlib.sha256(content).hexdigest()
    )
    assert main(["report", "--ratings", "malmi2018", "--out", str(tmp_path / "out")]) == 0
    assert json.loads((tmp_path / "out/report.json").read_text())["raters"]["answers"] == 2


def test_a_data_folder_with_some_of_the_files_is_completed(books, tmp_path, monkeypatch, caplog):
    whole = corpus("books8")
    (tmp_path / "data/fiction").mkdir(parents=True)
    (tmp_path / "data/fiction/pg3-content.html").write_bytes(BOOKS["pg3-content.html"])
    (tmp_path / "data/fiction/notes.txt").write_text("I stayed at home because I was tired.")
    monkeypatch.setenv("DANCE_DATA_DIR", str(tmp_path / "data"))
    shutil.rmtree(tmp_path / "cache/corpora")
    assert corpus("books8") == whole
    assert "lacks 7 of the corpus's 8 files" in caplog.text and "such as notes.txt" in caplog.text


def test_the_extended_books_add_only_the_training_authors_non_simple_pairs(books):
    base, extended = corpus("books5"), corpus("books5_extended")
    assert extended["validation"] == base["validation"] and extended["test"] == base["test"]
    added = extended["train"][len(base["train"]) :]
    assert extended["train"][: len(base["train"])] == base["train"]
    assert [source for *_, source in added] == [source for *_, source in base["train"]]
    assert all("who" in first for first, *_ in added)
