"""The pairs behind the scores. They are text of the data, and so go into the HTML page alone."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dance_plugins.experiments.grid import BASELINE
from dance_plugins.experiments.report.blocks import Block, Heading, Table
from dance_plugins.experiments.run_scores import RunScores
from dance_plugins.experiments.runs import RunFolder

_LISTED = 20
_ABOUT_A_PAIR = ("Source", "First", "Second", "Gold")
_Rows = Sequence[Mapping[str, Any]]


def list_mistakes(runs: Sequence[RunScores], report: Mapping[str, Any]) -> Iterator[Block]:
    """Of a model with several seeds, the lowest is shown."""
    for name, dataset in report["datasets"].items():
        rows: dict[str, _Rows] = {}
        for run in sorted(runs, key=lambda run: run.record["seed"]):
            is_wanted = run.record["dataset"] == name and run.record["model"] not in rows
            if is_wanted and run.origin.is_dir() and report["split"] in run.splits:
                rows[run.record["model"]] = RunFolder(run.origin).read_predictions(report["split"])
        if not (rows := {model: found for model, found in rows.items() if "first" in found[0]}):
            continue
        yield Heading(f"{name}: mistakes")
        for model, found in rows.items():
            yield from _surest_mistakes(model, found)
        for one, other in report["compared"] or [(dataset["best"], BASELINE)]:
            if one != other and {one, other} <= rows.keys():
                yield from _differences(one, other, rows[one], rows[other])


def _sureness(row: Mapping[str, Any]) -> float:
    return row["probabilities"][row["label"]]


def _pair(row: Mapping[str, Any]) -> list[str]:
    source = f"{row['source']} ({row['id']})" if "id" in row else row["source"]
    return [source, str(row["first"]), str(row["second"]), row["gold"]]


def _answer(row: Mapping[str, Any]) -> str:
    return f"{row['label']} ({_sureness(row):.0%})"


def _surest_mistakes(model: str, rows: _Rows) -> Iterator[Block]:
    wrong = [row for row in rows if row["label"] != row["gold"]]
    yield Heading(f"{model}: the surest of its {len(wrong):,} mistakes", 3)
    listed = [[*_pair(row), _answer(row)] for row in heapq.nlargest(_LISTED, wrong, _sureness)]
    yield Table([*_ABOUT_A_PAIR, model], listed, holds_prose=True)


def _differences(one: str, other: str, ones: _Rows, others: _Rows) -> Iterator[Block]:
    differing = [(a, b) for a, b in zip(ones, others, strict=True) if a["label"] != b["label"]]
    right = [sum(both[i]["label"] == both[i]["gold"] for both in differing) for i in (0, 1)]
    yield Heading(f"Where {one} and {other} differ", 3)
    yield (
        f"They differ on {len(differing):,} pairs, of which {one} has {right[0]:,} right and "
        f"{other} {right[1]:,}. On these, both are surest."
    )
    surest = heapq.nlargest(_LISTED, differing, lambda both: min(map(_sureness, both)))
    listed = [[*_pair(a), _answer(a), _answer(b)] for a, b in surest]
    yield Table([*_ABOUT_A_PAIR, one, other], listed, holds_prose=True)
