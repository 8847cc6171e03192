"""`dance suggest`: advice on the connectives of essays."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dance_plugins.cli.arguments import add_model_option
from dance_plugins.errors import DanceError, input_error

if TYPE_CHECKING:
    from dance_plugins.advice.results import Review
    from dance_plugins.text.essay import Essay

_STDIN = "-"


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "suggest",
        help="get advice on the connectives of an essay",
        description="Say where a connective does not fit, is missing or is not earned.",
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="plain text, Markdown, .docx, or a folder of them (default: standard input)",
    )
    parser.add_argument(
        "--eagerness",
        choices=("cautious", "normal", "eager"),
        default="normal",
        help="how readily to advise (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON list of the advice")
    add_model_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from dance_plugins.advice import printing
    from dance_plugins.advice.loading import load_advisor

    advisor = cache(lambda: load_advisor(*arguments.model))
    reviews: dict[str, Review] = {}
    faults: list[DanceError] = []
    for name, essay in _essays(arguments.files or [_STDIN], faults):
        loaded = advisor()
        title, total = printing.plain(name), len(essay.sentences)
        with tqdm(desc=title, total=total, unit=" sentences", disable=None, leave=False) as bar:
            reviews[name] = review = loaded.review(essay, arguments.eagerness, bar.update)
        for note in review.notes:
            print(printing.plain(f"dance: {name}: {note}"), file=sys.stderr)
        if not arguments.json:
            print(printing.describe_review(name, review), flush=True)
    if arguments.json:
        advice = [{"file": name} | a.to_json() for name, r in reviews.items() for a in r.advice]
        print(json.dumps(advice, indent=2))
    if reviews and (len(reviews) > 1 or any(Path(name).is_dir() for name in arguments.files)):
        summary = printing.summarize(list(reviews.values()))
        print(summary, file=sys.stderr if arguments.json else sys.stdout)
    for fault in faults:
        print(printing.plain(f"dance: error: {fault}"), file=sys.stderr)
    return 1 if faults else 0


def _essays(names: Sequence[str], faults: list[DanceError]) -> Iterator[tuple[str, Essay]]:
    """Go on past a bad file, which so costs neither the others' advice nor a model's loading."""
    from dance_plugins.text.essay_files import parse_essay, read_essay

    for name in dict.fromkeys(file for given in names for file in _expand(given, faults)):
        try:
            if name != _STDIN:
                yield name, read_essay(Path(name))
                continue
            if sys.stdin.isatty():
                print("Type or paste the essay, then press Ctrl-D.", file=sys.stderr)
            yield "<stdin>", parse_essay(sys.stdin.buffer.read(), "<stdin>")
        except DanceError as fault:
            faults.append(fault)


def _expand(name: str, faults: list[DanceError]) -> list[str]:
    from dance_plugins.advice.printing import plain
    from dance_plugins.text.essay_files import ESSAY_SUFFIXES, essays_in

    if name == _STDIN or not Path(name).is_dir():
        return [name]
    essays, others = essays_in(Path(name))
    kinds = ", ".join(ESSAY_SUFFIXES)
    for other in others:
        print(plain(f"dance: {other}: left out, as it is none of {kinds}"), file=sys.stderr)
    if not essays:
        faults.append(input_error(name, None, f"there are no essays in it ({kinds})"))
    return [str(path) for path in essays]
