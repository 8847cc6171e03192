"""Paragraphs of the novels and of Wikipedia, by the split that the miner gave their document."""

import hashlib
import json
import os
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dance_plugins.advice.finding import find_sites
from dance_plugins.advice.site import Site
from dance_plugins.corpora.datasets import SPLITS, read_pairs
from dance_plugins.errors import DanceError
from dance_plugins.mining.holes import has_hole
from dance_plugins.mining.inputs import Inputs
from dance_plugins.storage.versioned import read_json
from dance_plugins.storage.writing import atomic_write
from dance_plugins.text.essay import Essay

MINED = {"wikipedia": Path("corpora/wikipedia"), "novels": Path("corpora/novels8")}
_CHARACTERS = range(150, 1201)
_MOST_OF_A_DOCUMENT = {"wikipedia": 3, "novels": 40}


class Sampled(NamedTuple):
    genre: str
    source: str
    text: str


def data_dir() -> Path:
    if not os.environ.get("DANCE_DATA_DIR"):
        raise DanceError("set DANCE_DATA_DIR to a folder with novels/ and wikipedia/")
    return Path(os.environ["DANCE_DATA_DIR"])


@cache
def paragraphs(genre: str) -> dict[str, list[Sampled]]:
    """Reading all of the text takes a minute, so the sample is kept beside the mined corpus."""
    path = MINED[genre].with_name(f"paragraphs_of_{genre}.json")
    if not path.exists() or path.stat().st_mtime < (MINED[genre] / "train.jsonl").stat().st_mtime:
        with atomic_write(path) as file:
            json.dump(_sample(genre), file)
    return {split: [Sampled(*row) for row in rows] for split, rows in read_json(path).items()}


def _sample(genre: str) -> dict[str, list[Sampled]]:
    """For each split, paragraphs of an essay's usual length, in an order that is random but fixed.

    A document that has no pair in the mined corpus is in no split.
    """
    split_of = {p.source: split for split in SPLITS for p in read_pairs(f"{MINED[genre]}/{split}")}
    by_source: dict[str, list[str]] = {}
    for batch in Inputs([data_dir() / genre]).batches():
        for source, text, _ in batch.paragraphs:
            if source in split_of and len(text) in _CHARACTERS and text[0] not in "“\"‘'":
                by_source.setdefault(source, []).append(text)
    found: dict[str, list[Sampled]] = {split: [] for split in SPLITS}
    extracted = genre == "wikipedia"
    for source, texts in by_source.items():
        whole = (text for text in sorted(texts, key=_rank) if not has_hole(text, extracted))
        kept = islice(whole, _MOST_OF_A_DOCUMENT[genre])
        found[split_of[source]] += (Sampled(genre, source, text) for text in kept)
    return {split: sorted(found[split], key=lambda p: _rank(p.text)) for split in SPLITS}


def _rank(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def sites_of(text: str) -> Iterator[Site]:
    try:
        essay = Essay.from_text(text)
    except DanceError:  # A paragraph in another language.
        return
    for sites, _ in find_sites(essay):
        yield from sites
