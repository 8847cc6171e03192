"""Write the corpora of the default advisor: python -m research.recipes.advice_corpora

Mined pairs supply the rare connectives. Sites of running text add long clauses and boundaries
with no link, and they alone make the validation and test data, which so have natural shares.
"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from dance_plugins.advice.lexicon import CLAUSES, LEXICONS, SENTENCES
from dance_plugins.corpora.datasets import SPLITS, read_pairs
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.errors import DanceError
from dance_plugins.storage.writing import atomic_write
from research.recipes.documents import MINED, paragraphs, sites_of

_MINED_FOR = {CLAUSES: MINED["novels"], SENTENCES: MINED["wikipedia"]}
# Sites to take, by unit, split and genre.
_SITES = {
    CLAUSES: {"train": (2200, 700), "validation": (450, 250), "test": (300, 150)},
    SENTENCES: {"train": (1500, 400), "validation": (700, 200), "test": (350, 100)},
}
_MINED_PAIRS_A_LABEL = 1500


def _rows(unit: str, split: str) -> Iterator[dict[str, str | None]]:
    stand_ins = {**LEXICONS[unit].stand_ins, NO_CONNECTIVE: NO_CONNECTIVE}
    if split == "train":
        by_label: dict[str, list[dict[str, str | None]]] = {}
        for pair in read_pairs(f"{_MINED_FOR[unit]}/train"):
            label = stand_ins[str(pair.label)]
            row = {"first": pair.first, "second": pair.second, "source": pair.source}
            by_label.setdefault(label, []).append({**row, "label": label})
        for rows in by_label.values():
            yield from rows[:: max(1, round(len(rows) / _MINED_PAIRS_A_LABEL))]
    for genre, count in zip(MINED, _SITES[unit][split], strict=True):
        found = (
            (paragraph.source, site)
            for paragraph in paragraphs(genre)[split]
            for site in sites_of(paragraph.text)
            if site.unit == unit
        )
        for source, site in islice(found, count):
            label = stand_ins[site.observed or NO_CONNECTIVE]
            yield {"first": site.first, "second": site.second, "source": source, "label": label}


def main() -> None:
    for unit in LEXICONS:
        for split in SPLITS:
            with atomic_write(Path("corpora", f"advice_{unit}", f"{split}.jsonl")) as file:
                file.writelines(json.dumps(row) + "\n" for row in _rows(unit, split))


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
