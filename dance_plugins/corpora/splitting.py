"""Groups the pairs that must be assigned to the same split."""

from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from dance_plugins.corpora.pair import Pair
from dance_plugins.text.normal_form import normalize_clause


def group_pairs(pairs: Sequence[Pair]) -> list[str]:
    """Return each pair's group name. Pairs with the same source or the same sides share a group."""
    texts = [
        "\n".join(sorted(normalize_clause(side).casefold() for side in (pair.first, pair.second)))
        for pair in pairs
    ]
    groups = DisjointSet(texts)
    for pair, text in zip(pairs, texts, strict=True):
        if pair.source is not None:
            groups.add(pair.source)
            groups.merge(text, pair.source)
    names = {groups[name]: name for name in map(min, groups.subsets())}
    return [names[groups[text]] for text in texts]
