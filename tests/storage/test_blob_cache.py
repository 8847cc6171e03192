import sqlite3

from dance_plugins.storage.blob_cache import BlobCache


def test_a_full_disk_costs_no_row(tmp_path, monkeypatch, caplog):
    cache, connect = BlobCache(tmp_path / "cache", "rows"), sqlite3.connect
    cache.put({b"old": b"kept"})

    def full(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", full)
        cache.put({b"new": bytes(100_000)})
    assert "disk is full" in caplog.text
    assert cache.get([b"old", b"new"]) == {b"old": b"kept"}
