"""Print samples of the advisor's output, for a reader to judge. The model card has the verdicts.

- `rewrites`: the first rewrites of advice on errors in unlabelled school essays.
- `style`: the advice on style and commas in the same essays.
- `accepted`: those essays with every first rewrite accepted, as the sentences before and after.
- `items`: worksheet items from edited texts, mixed with items that have random distractors.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from random import Random

from benchmarks.learners import unlabelled_essays
from benchmarks.worksheets import print_items
from dance_plugins import load_advisor
from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import COMMAS, ERROR, STYLE
from dance_plugins.advice.printing import plain
from dance_plugins.advice.results import Advice
from dance_plugins.errors import DanceError
from dance_plugins.text.essay import Essay

# The essays before this one are for development.
_FIRST_TEST_ESSAY = 282
_MOST_OF_AN_ESSAY = {"rewrites": 4, "style": 3}


def with_first_rewrites(text: str, advice: Sequence[Advice]) -> str:
    for suggestion in (s for piece in reversed(advice) for s in piece.suggestions[:1]):
        text = suggestion.edit.apply(text)
    return text


def _pieces(advisor: Advisor, essays: Sequence[str], sample: str) -> Iterator[str]:
    categories = [ERROR] if sample == "rewrites" else [STYLE, COMMAS]
    for text in essays:
        advice = [a for a in advisor.suggest(text) if a.category in categories and a.suggestions]
        for piece in Random(text).sample(advice, min(len(advice), _MOST_OF_AN_ESSAY[sample])):
            message = f"\n  advice: {piece.message}" * (sample == "style")
            before, after = plain(piece.sentence), plain(piece.suggestions[0].rewrite)
            yield f"{piece.rule}{message}\n  before: {before}\n  after:  {after}"


def _accepted(advisor: Advisor, essays: Sequence[str]) -> Iterator[str]:
    for text in essays:
        versions = text, with_first_rewrites(text, advisor.suggest(text))
        old, new = ([s.prose.text for s in Essay.from_text(each).sentences] for each in versions)
        yield "essay" + "".join(
            f"\n  before: {' '.join(old[a:b])}\n  after:  {' '.join(new[c:d])}"
            for change, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
            if change != "equal"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.labelling",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("samples", nargs="+", choices=("rewrites", "style", "accepted", "items"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    arguments = parser.parse_args()
    advisor, essays, is_test = load_advisor(), unlabelled_essays(), arguments.split == "test"
    essays = essays[_FIRST_TEST_ESSAY:] if is_test else essays[:_FIRST_TEST_ESSAY]
    for sample in arguments.samples:
        print(f"# {sample}")
        if sample == "items":
            print_items(advisor, arguments.split)
            continue
        found = (
            _accepted(advisor, essays) if sample == "accepted" else _pieces(advisor, essays, sample)
        )
        size = {"rewrites": 200, "style": 100, "accepted": 30}[sample]
        for number, entry in enumerate(islice(found, size), 1):
            print(f"{number}. {entry}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
