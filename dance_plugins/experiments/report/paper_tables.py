"""Formats a dataset's scores for a paper, as LaTeX (booktabs) tables and as CSV."""

import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from dance_plugins.errors import printable
from dance_plugins.experiments.grid import BASELINE
from dance_plugins.experiments.report.contents import in_order, paired_test
from dance_plugins.experiments.report.summary import comparison

_SCORES = {"accuracy": "Accuracy", "macro_f1": "Macro-F1"}


def _over_seeds(model: Mapping[str, Any], score: str) -> tuple[float, float | None]:
    """Return the mean score and the sample standard deviation over seeds, both in percent.

    The mean is the value shown in the report. The deviation is `None` unless there are several
    seeds.
    """
    by_seed = {
        "accuracy": model.get("accuracy_by_seed"),
        "macro_f1": [run["macro_f1"] for run in model.get("runs", ())],
    }
    values = [100 * value for value in by_seed[score] or [model[score]["value"]]]
    return 100 * model[score]["value"], statistics.stdev(values) if values[1:] else None


def csv_rows(dataset: Mapping[str, Any]) -> list[list[Any]]:
    header = ["model", "seeds", *(f"{s}_{part}" for s in _SCORES for part in ("mean", "deviation"))]
    rows: list[list[Any]] = [[*header, *(f"f1_{label}" for label in dataset["labels"])]]
    rows[0] += [f"over_{BASELINE}", "p"]
    for name, model in in_order(dataset).items():
        figures = [x for score in _SCORES for x in _over_seeds(model, score)]
        figures += [100 * f1 for f1 in model["f1"]]
        rows.append([name, len(model.get("runs", ())), *(x and round(x, 2) for x in figures)])
        test = None if name == BASELINE else comparison(dataset, name, BASELINE)
        rows[-1] += [round(100 * test["value"], 2), round(test["p"], 4)] if test else [None, None]
    return rows


def to_latex(name: str, report: Mapping[str, Any]) -> str:
    """Return a dataset's LaTeX tables: the scores, F1 by label and any requested paired tests."""
    dataset, split = report["datasets"][name], report["split"]
    models = in_order(dataset)
    scores = [
        [_text(model), str(len(facts.get("runs", ())) or ""), *(_cell(facts, s) for s in _SCORES)]
        + (["", ""] if model == BASELINE else _test_cells(dataset, model, BASELINE))
        for model, facts in models.items()
    ]
    by_label = [
        [_text(label), *(f"{100 * facts['f1'][index]:.1f}" for facts in models.values())]
        for index, label in enumerate(dataset["labels"])
    ]
    where = f"on the {dataset['pairs'][split]:,} {split} pairs of {_text(name)}, in percent"
    header = ["Model", "Seeds", *_SCORES.values(), f"Over {BASELINE}", "$p$"]
    test = r"Differences in macro-F1 have 95\% intervals; $p$ is from a paired permutation test."
    tables = [
        _table(header, scores, f"Scores {where}: mean and standard deviation over seeds. {test}"),
        _table(["Label", *map(_text, models)], by_label, f"F1 by label {where}."),
    ]
    compared = [
        [_text(f"{first} over {second}"), *_test_cells(dataset, first, second)]
        for first, second in report["compared"]
        if {first, second} <= models.keys()
    ]
    if compared:
        tables.append(_table(["Models", "Macro-F1", "$p$"], compared, f"Paired tests {where}."))
    return "\n".join(tables)


def _test_cells(dataset: Mapping[str, Any], first: str, second: str) -> list[str]:
    return [cell.replace("-", "$-$") for cell in paired_test(dataset, first, second)]


def _cell(model: Mapping[str, Any], score: str) -> str:
    mean, deviation = _over_seeds(model, score)
    return f"{mean:.1f}" if deviation is None else rf"{mean:.1f} $\pm$ {deviation:.1f}"


def _text(text: str) -> str:
    """Escape text for LaTeX.

    Text that starts with "[" or "*" is wrapped in braces, so that LaTeX does not read it as an
    argument of the preceding line break.
    """
    escaped = unicode_to_latex(
        printable(text), unknown_char_policy="unihex", unknown_char_warning=False
    )
    return f"{{{escaped}}}" if text.startswith(("[", "*")) else escaped


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> str:
    head, *body = (" & ".join(row) + r" \\" for row in (header, *rows))
    columns = "l" + "r" * (len(header) - 1)
    lines = [
        *(r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}"),
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        *(r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"
