"""Helpers for defining word lists and matching phrases."""

from collections.abc import Iterable


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(phrases: Iterable[str]) -> str:
    """Return a regular expression that matches any of `phrases`, preferring the longest."""
    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return "|".join(longest_first).replace(" ", r"\s+")
