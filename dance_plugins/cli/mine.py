"""`dance mine`: from raw text to a corpus of pairs."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dance_plugins.cli.arguments import positive
from dance_plugins.mining.connectives import CLAUSE_CONNECTIVE_SETS, CLAUSE_CONNECTIVES
from dance_plugins.settings import DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from dance_plugins.mining.pairs import Miner


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "mine",
        help="mine a corpus of pairs from raw text",
        description="Mine train, validation and test files that `allennlp train` reads.",
    )
    parser.set_defaults(run=run)
    units = parser.add_subparsers(title="what to mine", dest="unit", metavar="UNIT", required=True)

    about = "clauses joined by a connective inside a sentence"
    clauses = units.add_parser("clauses", help=about, description=f"Mine {about}.")
    _add_shared_arguments(clauses)
    clauses.add_argument(
        "--connectives",
        type=_connectives,
        default="books5",
        metavar="SET",
        help="books5 (and, but, if, because, when; the default), books8 (also before, though, so),"
        f" all, or a list with commas from: {', '.join(CLAUSE_CONNECTIVES)}",
    )
    clauses.add_argument(
        "--simple", action="store_true", help="keep only pairs of two simple clauses"
    )
    clauses.add_argument(
        "--spacy-model",
        default=DEFAULT_SPACY_MODEL,
        metavar="NAME",
        help="the English pipeline that parses (default: %(default)s)",
    )

    about = "adjacent sentences, with the connective that opens the second, or none"
    _add_shared_arguments(units.add_parser("sentences", help=about, description=f"Mine {about}."))


def _add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="files or folders of plain text, WikiExtractor output or JSON Lines",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="the corpus's folder; an unfinished run there is resumed",
    )
    for split in ("validation", "test"):
        parser.add_argument(
            f"--{split}-share",
            type=float,
            default=0.05,
            metavar="SHARE",
            help=f"the share of the pairs for {split}.jsonl (default: %(default)s)",
        )
    parser.add_argument(
        "--balance", type=positive, metavar="N", help="keep at most N pairs a label in each split"
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--workers", type=positive, metavar="N", help="processes to use (default: one a core)"
    )
    place.add_argument("--scheduler", metavar="ADDRESS", help="mine on this Dask cluster")


def _connectives(text: str) -> tuple[str, ...]:
    names = [" ".join(name.lower().split()) for name in text.split(",") if name.strip()]
    labels = [label for name in names for label in CLAUSE_CONNECTIVE_SETS.get(name, [name])]
    for label in labels or [text]:
        if label not in CLAUSE_CONNECTIVES:
            known = ", ".join([*CLAUSE_CONNECTIVE_SETS, *CLAUSE_CONNECTIVES])
            raise argparse.ArgumentTypeError(f"{label!r} is not one of: {known}")
    return tuple(dict.fromkeys(labels))


def run(arguments: argparse.Namespace) -> int:
    from dance_plugins.mining.clause_miner import ClauseMiner
    from dance_plugins.mining.corpus import mine_corpus
    from dance_plugins.mining.sentence_miner import SentenceMiner
    from dance_plugins.mining.splits import split_shares
    from dance_plugins.mining.workers import available_cores

    miner: Miner
    if arguments.unit == "clauses":
        miner = ClauseMiner(arguments.connectives, arguments.simple, arguments.spacy_model)
    else:
        miner = SentenceMiner()
    manifest = mine_corpus(
        miner,
        arguments.paths,
        arguments.out,
        split_shares(arguments.validation_share, arguments.test_share),
        balance=arguments.balance,
        workers=arguments.workers or available_cores(),
        scheduler=arguments.scheduler,
    )
    print(_summary(manifest, arguments.out))
    for message in _problems(manifest):
        print(f"dance: {message}", file=sys.stderr)
    return 1 if manifest["input"]["fault_count"] else 0


def _summary(manifest: dict[str, Any], out: Path) -> str:
    counts = manifest["counts"]
    rows = [["label", *counts]]
    rows += ([label, *(f"{c[label]:,}" for c in counts.values())] for label in counts["train"])
    rows.append(["total", *(f"{sum(c.values()):,}" for c in counts.values())])
    lines = [f"{name:<18}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in rows]
    if left_out := ", ".join(f"{why} {count:,}" for why, count in manifest["left_out"].items()):
        lines.append(f"Left out: {left_out}")
    return "\n".join([*lines, f"Wrote {out}"])


def _problems(manifest: dict[str, Any]) -> list[str]:
    settings, counts, read = manifest["settings"], manifest["counts"], manifest["input"]
    messages = [
        f"warning: {split} has fewer than {settings['balance']:,} pairs of: "
        + ", ".join(f"{label} ({counts[split][label]:,})" for label in labels)
        for split, labels in manifest["short_of_balance"].items()
    ]
    empty = [s for s, share in settings["shares"].items() if share and not any(counts[s].values())]
    if "train" in empty:
        messages.append("warning: the text holds no pairs; the manifest says what was left out")
    elif empty:
        messages.append(
            f"warning: no pairs for {' and '.join(empty)}: a document goes whole to one split,"
            " so give the text as more files or records"
        )
    messages += (f"error: {fault}" for fault in read["faults"])
    if unlisted := read["fault_count"] - len(read["faults"]):
        messages.append(f"error: and {unlisted:,} more files or records could not be read")
    if read["fault_count"]:
        messages.append("the rest of the input was mined")
    return messages
