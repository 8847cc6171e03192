"""Lists misclassified pairs. They quote the dataset, so only the HTML report includes them."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dance_plugins.experiments.grid import BASELINE
from dance_plugins.experiments.report.blocks import Block, Heading, Table
from dance_plugins.experiments.run_scores import RunScores
from dance_plugins.experiments.runs import RunFolder

_MAX_ROWS = 20
_PAIR_COLUMNS = ("Source", "First", "Second", "Gold")
_Rows = Sequence[Mapping[str, Any]]


def list_mistakes(runs: Sequence[RunScores], report: Mapping[str, Any]) -> Iterator[Block]:
    """Yield tables of each model's most confident errors and of disagreements between models.

    For a model with several seeds, the tables show the run with the lowest seed.
    """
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
            yield from _most_confident_mistakes(model, found)
        for one, other in report["compared"] or [(dataset["best"], BASELINE)]:
            if one != other and {one, other} <= rows.keys():
                yield from _differences(one, other, rows[one], rows[other])


def _confidence(row: Mapping[str, Any]) -> float:
    return row["probabilities"][row["label"]]


def _pair(row: Mapping[str, Any]) -> list[str]:
    source = f"{row['source']} ({row['id']})" if "id" in row else row["source"]
    return [source, str(row["first"]), str(row["second"]), row["gold"]]


def _answer(row: Mapping[str, Any]) -> str:
    return f"{row['label']} ({_confidence(row):.0%})"


def _most_confident_mistakes(model: str, rows: _Rows) -> Iterator[Block]:
    wrong = [row for row in rows if row["label"] != row["gold"]]
    yield Heading(f"{model}: the surest of its {len(wrong):,} mistakes", 3)
    listed = [[*_pair(row), _answer(row)] for row in heapq.nlargest(_MAX_ROWS, wrong, _confidence)]
    yield Table([*_PAIR_COLUMNS, model], listed, holds_prose=True)


def _differences(one: str, other: str, ones: _Rows, others: _Rows) -> Iterator[Block]:
    differing = [(a, b) for a, b in zip(ones, others, strict=True) if a["label"] != b["label"]]
    right = [sum(both[i]["label"] == both[i]["gold"] for both in differing) for i in (0, 1)]
    yield Heading(f"Where {one} and {other} differ", 3)
    yield (
        f"They differ on {len(differing):,} pairs, of which {one} gets {right[0]:,} right and "
        f"{other} gets {right[1]:,}. The table lists those on which both are most confident."
    )
    surest = heapq.nlargest(_MAX_ROWS, differing, lambda both: min(map(_confidence, both)))
    listed = [[*_pair(a), _answer(a), _answer(b)] for a, b in surest]
    yield Table([*_PAIR_COLUMNS, one, other], listed, holds_prose=True)
