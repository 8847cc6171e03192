"""`dance annotate`: the discourse relations of raw text."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dance_plugins.cli.arguments import (
    add_annotator_options,
    add_force_option,
    annotator_settings,
    positive,
)
from dance_plugins.cli.documents import expand_documents
from dance_plugins.cli.tables import print_table
from dance_plugins.errors import DanceError, printable

if TYPE_CHECKING:
    from dance_plugins.annotation.summary import Summary

_DISRPT_SUFFIXES = (".rels", ".tok")
_BESIDE_THE_OUTPUT = Path("\0")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "annotate",
        help="find the discourse relations of texts",
        description="Write one row for each discourse relation, with its connective, its PDTB-3 "
        "sense and its two arguments. An interrupted run resumes when you repeat the command.",
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="plain text, Markdown, HTML, LaTeX, .docx or .odt files, folders of them, or one "
        "DISRPT .rels or .tok file",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .jsonl, .csv or .parquet file; for a DISRPT file, one with the same suffix",
    )
    parser.add_argument(
        "--summary",
        type=Path,
        nargs="?",
        const=_BESIDE_THE_OUTPUT,
        metavar="PAGE",
        help="also write an .html report and a .csv table of rates by file and sense, or both "
        "into the folder PAGE (default: NAME.summary.html and NAME.summary.csv beside --out)",
    )
    parser.add_argument("--explicit-only", action="store_true", help="leave out implicit relations")
    add_annotator_options(parser)
    parser.add_argument(
        "--labels",
        choices=("pdtb", "unified"),
        help="for a .rels file, write PDTB-3 senses or the unified labels of DISRPT 2025 "
        "(default: those that the file has, or else pdtb)",
    )
    add_force_option(parser)
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--workers",
        type=positive,
        default=1,
        metavar="N",
        help="the number of processes, each of which loads the model (default: %(default)s)",
    )
    place.add_argument("--scheduler", metavar="ADDRESS", help="annotate on this Dask cluster")


def run(arguments: argparse.Namespace) -> int:
    if any(Path(path).suffix.lower() in _DISRPT_SUFFIXES for path in arguments.paths):
        return _label_disrpt_file(arguments)
    settings = annotator_settings(arguments, arguments.explicit_only)
    from dance_plugins.annotation.job import annotate_files

    faults: list[DanceError] = []
    report = _report_path(arguments.summary, arguments.out)
    own = {path.resolve() for path in (report, arguments.out) if path}
    found = (file for path in arguments.paths for file in expand_documents(path, faults))
    # An earlier report in one of the folders is no input.
    files = [
        f for f in dict.fromkeys(found) if f in arguments.paths or Path(f).resolve() not in own
    ]
    summary = annotate_files(
        settings,
        files,
        arguments.out,
        on_fault=faults.append,
        on_note=_note,
        report=report,
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        force=arguments.force,
    )
    if summary:
        _print_counts(summary)
        written = [arguments.out, *([report, report.with_suffix(".csv")] if report else [])]
        print(printable(f"Wrote {', '.join(map(str, written))}"))
    for fault in faults:
        print(f"dance: error: {fault}", file=sys.stderr)
    if faults or not summary:
        _note("the other files were annotated" if summary else "nothing was written")
    return 1 if faults or not summary else 0


def _report_path(given: Path | None, out: Path) -> Path | None:
    if given == _BESIDE_THE_OUTPUT:
        return out.parent / f"{out.stem}.summary.html"
    if given is not None and given.suffix.lower() in (".html", ".csv"):
        return given.with_suffix(".html")
    return given and given / "summary.html"


def _note(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(f"dance: {message}"), file=sys.stderr)


def _print_counts(summary: Summary) -> None:
    from dance_plugins.annotation.summary import TOTAL
    from dance_plugins.corpora.standoff import EXPLICIT, IMPLICIT
    from dance_plugins.relations.relation import SENSES

    rows = [
        [sense, *(f"{summary.total((sense, kind)):,}" for kind in (EXPLICIT, IMPLICIT))]
        for sense in sorted(filter(summary.total, SENSES), key=summary.total, reverse=True)
    ]
    if rows:
        print_table([["sense", EXPLICIT, IMPLICIT], *rows])
    files, words, relations = len(summary.words), summary.words.total(), summary.total(TOTAL)
    print(f"Files: {files:,}. Words: {words:,}. Relations: {relations:,}.")


def _label_disrpt_file(arguments: argparse.Namespace) -> int:
    (path, *others), out = arguments.paths, arguments.out
    if others or out.suffix.lower() != Path(path).suffix.lower():
        raise DanceError("give one .rels or .tok file at a time, and an --out with the same suffix")
    if arguments.summary or arguments.scheduler or arguments.workers > 1:
        raise DanceError("--summary, --workers and --scheduler do not apply to a DISRPT file")
    settings = annotator_settings(arguments)
    from dance_plugins.annotation.disrpt import label_relations, label_tokens
    from dance_plugins.storage.outputs import Outputs

    outputs = Outputs([path], arguments.force)
    outputs.check(out)
    if out.suffix.lower() == ".rels":
        outputs.write({out: label_relations(path, settings.load, arguments.labels)})
    else:
        outputs.write({out: label_tokens(path, settings.load, _note)})
    print(printable(f"Wrote {out}"))
    return 0
