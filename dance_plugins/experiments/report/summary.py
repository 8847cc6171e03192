"""From runs to every figure of the report, as plain data. It holds no text of the datasets."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from dance_plugins.errors import DanceError, input_error
from dance_plugins.evaluation import scores
from dance_plugins.evaluation.calibration import calibration
from dance_plugins.evaluation.statistics import Answers, compare, estimate, paper_protocol
from dance_plugins.experiments.grid import BASELINE, MAJORITY
from dance_plugins.experiments.runs import RunFolder

REPORT_FORMAT = "dance-report", 1
_KEPT_OF_A_RUN = ("seed", "seconds", "best_epoch", "curves", "versions", "machine")


@dataclass(frozen=True)
class _Run:
    folder: RunFolder
    record: dict[str, Any]


def summarize(folders: Sequence[RunFolder], split: str) -> dict[str, Any]:
    by_dataset: dict[str, dict[str, list[_Run]]] = defaultdict(lambda: defaultdict(list))
    unfinished = []
    for folder in folders:
        record = folder.record()
        if folder.predictions(split).exists():
            by_dataset[record["dataset"]][record["model"]].append(_Run(folder, record))
        else:
            unfinished.append(f"{record['dataset']}/{record['model']}/seed-{record['seed']}")
    if not by_dataset:
        raise DanceError(f"no run has its {split} predictions yet; run `dance experiment` again")
    datasets = {name: _dataset(name, models, split) for name, models in by_dataset.items()}
    return {"split": split, "datasets": datasets, "unfinished": unfinished}


def _dataset(name: str, models: dict[str, list[_Run]], split: str) -> dict[str, Any]:
    if BASELINE not in models:
        raise DanceError(f"{name} has no finished run of {BASELINE}, the baseline of every score")
    reference = models[BASELINE][0]
    for runs in models.values():
        runs.sort(key=lambda run: run.record["seed"])
        _check_comparable(runs, reference, split)
    data = reference.record["data"]
    test = _Split(models, split, reference)
    validation = test if split == "validation" else _Split(models, "validation", reference)
    majority = min(data["train"]["labels"].items(), key=lambda item: (-item[1], item[0]))[0]
    answers = {MAJORITY: test.always(majority)} | test.answers
    on_validation = {MAJORITY: validation.always(majority)} | validation.answers
    summaries = {
        model: {"validation_macro_f1": float(validation.macro_f1(on_validation[model].confusion))}
        | test.scores(answers[model])
        for model in answers
    }
    for model, runs in models.items():
        summaries[model] |= _of_runs(runs, test, model)
    return {
        "labels": test.labels,
        "equal_labels": test.equal_labels,
        "pairs": {part: sum(facts["labels"].values()) for part, facts in data.items()},
        "sha256": {part: facts["sha256"] for part, facts in data.items()},
        "documents": int(test.answers[BASELINE].documents.max()) + 1,
        "majority_label": majority,
        "best": max(models, key=lambda model: summaries[model]["validation_macro_f1"]),
        "models": summaries,
        "comparisons": [
            {"first": first, "second": second}
            | compare(answers[first], answers[second], test.macro_f1)
            for first, second in combinations(answers, 2)
        ],
    }


def _check_comparable(runs: Sequence[_Run], reference: _Run, split: str) -> None:
    def scored_on(run: _Run) -> list[Any]:
        data = run.record["data"]
        return [data[split], data["validation"], run.record["equal_labels"]]

    def settings(run: _Run) -> list[Any]:
        config = {k: v for k, v in run.record["config"].items() if not k.endswith("_seed")}
        return [config, run.record["data"]]

    seeds: dict[int, _Run] = {}
    for run in runs:
        if scored_on(run) != scored_on(reference):
            cause = f"it was scored on other data than {reference.folder.path}"
        elif (twin := seeds.setdefault(run.record["seed"], run)) is not run:
            cause = f"it has the same names and seed as {twin.folder.path}"
        elif settings(run) != settings(runs[0]):
            cause = f"it differs from {runs[0].folder.path} in more than its seed"
        else:
            continue
        raise input_error(run.folder.path, None, f"{cause}; report them apart")


class _Split:
    """Every model's predictions for one split of a dataset."""

    def __init__(self, models: dict[str, list[_Run]], split: str, reference: _Run) -> None:
        self.equal_labels: bool = reference.record["equal_labels"]
        rows = {
            m: [run.folder.read_predictions(split) for run in runs] for m, runs in models.items()
        }
        counts = Counter(reference.record["data"][split]["labels"])
        known = {label for seeds in rows.values() for label in seeds[0][0]["probabilities"]}
        self.labels = sorted({*counts, *known}, key=lambda label: (-counts[label], label))
        index = {label: i for i, label in enumerate(self.labels)}
        first = rows[BASELINE][0]
        documents = np.unique([row["source"] for row in first], return_inverse=True)[1]
        gold = np.array([index[row["gold"]] for row in first])
        self.answers, self.probabilities = {}, {}
        for model, seeds in rows.items():
            predicted = np.array([[index[row["label"]] for row in seed] for seed in seeds])
            self.answers[model] = Answers(documents, gold, predicted, len(index))
            self.probabilities[model] = np.array(
                [[row["probabilities"].get(k, 0) for k in index] for seed in seeds for row in seed]
            )

    def always(self, label: str) -> Answers:
        answers = self.answers[BASELINE]
        return replace(answers, predicted=np.full((1, len(answers.gold)), self.labels.index(label)))

    def weighted(self, confusion: np.ndarray) -> np.ndarray:
        return scores.equalize(confusion) if self.equal_labels else confusion

    def accuracy(self, confusion: np.ndarray) -> np.ndarray:
        return scores.accuracy(self.weighted(confusion))

    def macro_f1(self, confusion: np.ndarray) -> np.ndarray:
        return scores.macro_f1(self.weighted(confusion))

    def scores(self, answers: Answers) -> dict[str, Any]:
        return {
            "accuracy": estimate(answers, self.accuracy) | paper_protocol(answers, self.accuracy),
            "macro_f1": estimate(answers, self.macro_f1) | paper_protocol(answers, self.macro_f1),
            "f1": scores.f1_by_label(self.weighted(answers.confusion)).tolist(),
            "confusion": answers.confusion.tolist(),
        }


def _of_runs(runs: Sequence[_Run], split: _Split, model: str) -> dict[str, Any]:
    answers = split.answers[model]
    gold = np.tile(answers.gold, len(runs))
    weights = 1 / np.bincount(gold)[gold] if split.equal_labels else np.ones(len(gold))
    return {
        "calibration": calibration(split.probabilities[model], gold, weights),
        "runs": [
            {key: run.record[key] for key in _KEPT_OF_A_RUN}
            | {"macro_f1": float(split.macro_f1(replace(answers, predicted=row[None]).confusion))}
            for run, row in zip(runs, answers.predicted, strict=True)
        ],
        "examples": [example for example in runs[0].record["examples"] if "explanation" in example],
    }


def comparison(dataset: Mapping[str, Any], first: str, second: str) -> dict[str, float]:
    """How far the model `first` is above `second` in a dataset's summary."""
    for entry in dataset["comparisons"]:
        if (entry["first"], entry["second"]) == (first, second):
            return entry
        if (entry["first"], entry["second"]) == (second, first):
            low, high = -entry["high"], -entry["low"]
            return {"value": -entry["value"], "low": low, "high": high, "p": entry["p"]}
    raise DanceError(f"{first} and {second} are not two models of one dataset")


def rounded(value: Any) -> Any:
    """Six decimals keep a stored report small, and the same from one machine to the next."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return value
