"""Advice as text for a terminal."""

import re
from collections import Counter
from collections.abc import Sequence

from dance_plugins.advice.results import Advice, Joining, Link, Review, Suggestion

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_HEADLINES = {
    "replace": 'replace "{}"',
    "insert": "insert a link before this sentence",
    "remove": 'remove "{}"',
}


def plain(text: str) -> str:
    """One line, with nothing that a terminal would take for a command."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def describe_review(name: str, review: Review) -> str:
    if not review.advice:
        return plain(f"{name}: no advice")
    return "\n".join(_describe(name, advice) for advice in review.advice)


def _describe(name: str, advice: Advice) -> str:
    headline = _HEADLINES[advice.kind].format(advice.observed)
    lines = [plain(f"{name}:{advice.line}:{advice.column}: {headline}")]
    return "\n".join([*lines, *map(_choice, advice.suggestions), ""])


def _choice(choice: Suggestion | Link) -> str:
    name = f"{choice.connective} ({choice.relation})" if choice.relation else "no connective"
    return f"  {choice.probability:4.0%}  {name}\n        {plain(choice.rewrite)}"


def describe_joining(joining: Joining) -> str:
    headline = [] if joining.needs_link else ["They need no link. If you want one all the same:"]
    return "\n".join([*headline, *map(_choice, joining.links)])


def summarize(reviews: Sequence[Review]) -> str:
    advice = [each for review in reviews for each in review.advice]
    columns = {
        "used": sum((review.used for review in reviews), Counter[str]()),
        "questioned": Counter(plain(each.observed).lower() for each in advice if each.observed),
        "suggested": Counter(a.suggestions[0].connective for a in advice if a.kind != "remove"),
    }
    names = {name for counts in columns.values() for name in counts}
    rows = [["connective", *columns]]
    for name in sorted(names, key=lambda name: (-columns["used"][name], name)):
        rows.append([name, *(f"{counts[name]:,}" for counts in columns.values())])
    table = (f"{name:<20}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in rows)
    return "\n".join([f"Essays: {len(reviews):,}. Pieces of advice: {len(advice):,}.", *table])
