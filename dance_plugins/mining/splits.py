"""Dealing documents out to the splits."""

from collections.abc import Iterable, Iterator, Mapping

from dance_plugins.errors import DanceError


def split_shares(validation: float, test: float) -> dict[str, float]:
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise DanceError("the validation and test shares must be 0 or more, and add up to under 1")
    return {"train": round(1 - validation - test, 12), "validation": validation, "test": test}


def assign_splits(
    sizes: Iterable[tuple[str, int]], shares: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    """Give each document, with its number of pairs, to the split that is least full.

    Unlike a hash of each name, this meets the shares with few documents, and three fill all splits.
    """
    pairs = {split: 0 for split, share in shares.items() if share > 0}
    for source, size in sizes:
        split = min(pairs, key=lambda split: pairs[split] / shares[split])
        pairs[split] += size
        yield source, split
