"""Computes all of the report's numbers as plain data that contains no text from the datasets."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from dance_plugins.errors import DanceError, input_error
from dance_plugins.evaluation import scores
from dance_plugins.evaluation.calibration import pool
from dance_plugins.evaluation.statistics import (
    Answers,
    compare,
    estimate,
    mean_over_seeds,
    paper_protocol,
)
from dance_plugins.experiments.grid import BASELINE, MAJORITY
from dance_plugins.experiments.run_scores import RunScores

REPORT_FORMAT = "dance-report", 1
_RUN_FIELDS = ("seed", "seconds", "best_epoch", "curves", "versions", "machine")


def summarize(runs: Sequence[RunScores], split: str) -> dict[str, Any]:
    by_dataset: dict[str, dict[str, list[RunScores]]] = defaultdict(lambda: defaultdict(list))
    unfinished = []
    for run in runs:
        record = run.record
        if {split, "validation"} <= run.splits.keys():
            by_dataset[record["dataset"]][record["model"]].append(run)
        else:
            unfinished.append(f"{record['dataset']}/{record['model']}/seed-{record['seed']}")
    if not by_dataset:
        raise DanceError(f"no run has its {split} predictions yet; run `dance experiment` again")
    datasets = {name: _dataset(name, models, split) for name, models in by_dataset.items()}
    return {"split": split, "datasets": datasets, "unfinished": unfinished, "seeds": "averaged"}


def _dataset(name: str, models: dict[str, list[RunScores]], split: str) -> dict[str, Any]:
    if BASELINE not in models:
        raise DanceError(
            f"{name} has no finished run of {BASELINE}, which is the required baseline"
        )
    reference = models[BASELINE][0]
    for runs in models.values():
        runs.sort(key=lambda run: run.record["seed"])
        _check_comparable(runs, reference, split)
    data = _data_facts(reference)
    test = _Split(models, split, reference)
    validation = test if split == "validation" else _Split(models, "validation", reference)
    majority = min(data["train"]["labels"].items(), key=lambda item: (-item[1], item[0]))[0]
    answers = {MAJORITY: test.always(majority)} | test.answers
    on_validation = {MAJORITY: validation.always(majority)} | validation.answers
    summaries = {
        model: {
            "validation_macro_f1": float(mean_over_seeds(on_validation[model], validation.macro_f1))
        }
        | test.scores(answers[model])
        for model in answers
    }
    for model, runs in models.items():
        summaries[model] |= _summarize_runs(runs, test, model)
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


def _data_facts(run: RunScores) -> dict[str, Any]:
    """Return the checksum and label counts of each split.

    Records written by version 0.3 count the labels before the reader applies `rename`, so their
    labels are renamed here.
    """
    rename = run.record["config"].get("dataset_reader", {}).get("rename", {})
    data = {}
    for split, facts in run.record["data"].items():
        labels: Counter[str] = Counter()
        for label, count in facts["labels"].items():
            labels[label if "files" in run.record else rename.get(label, label)] += count
        data[split] = facts | {"labels": dict(labels)}
    return data


def _check_comparable(runs: Sequence[RunScores], reference: RunScores, split: str) -> None:
    def scored_on(run: RunScores) -> list[Any]:
        data = run.record["data"]
        return [data[split], data["validation"], run.record["equal_labels"]]

    def settings(run: RunScores) -> list[Any]:
        config = {k: v for k, v in run.record["config"].items() if not k.endswith("_seed")}
        return [config, run.record["data"], run.record.get("label_mix")]

    seeds: dict[int, RunScores] = {}
    for run in runs:
        if scored_on(run) != scored_on(reference):
            cause = f"it was scored on other data than {reference.origin}"
        elif (twin := seeds.setdefault(run.record["seed"], run)) is not run:
            cause = f"it has the same names and seed as {twin.origin}"
        elif settings(run) != settings(runs[0]):
            cause = f"it differs from {runs[0].origin} in more than its seed"
        else:
            continue
        raise input_error(run.origin, None, f"{cause}; report them separately")


class _Split:
    """Every model's predictions for one split of a dataset."""

    def __init__(
        self, models: dict[str, list[RunScores]], split: str, reference: RunScores
    ) -> None:
        self.equal_labels: bool = reference.record["equal_labels"]
        counts = Counter(_data_facts(reference)[split]["labels"])
        known = {k for runs in models.values() for run in runs for k in run.splits[split].labels}
        self.labels = sorted({*counts, *known}, key=lambda label: (-counts[label], label))
        mix = reference.record.get("label_mix")
        self.mix = mix and np.array([[mix.get(label, 0)] for label in self.labels])
        self.name, self.answers = split, {}
        documents, gold, _ = reference.splits[split].answers(self.labels)
        for model, runs in models.items():
            answers = [run.splits[split].answers(self.labels) for run in runs]
            for run, answer in zip(runs, answers, strict=True):
                if not np.array_equal(answer[:2], [documents, gold]):
                    cause = f"its gold labels differ from those of {reference.origin}"
                    raise input_error(run.origin, None, cause)
            predicted = np.array([answer[2] for answer in answers])
            self.answers[model] = Answers(documents, gold, predicted, len(self.labels))

    def always(self, label: str) -> Answers:
        """Return the predictions of a classifier that always predicts `label`."""
        answers = self.answers[BASELINE]
        return replace(answers, predicted=np.full((1, len(answers.gold)), self.labels.index(label)))

    def weighted(self, confusion: np.ndarray) -> np.ndarray:
        return scores.equalize(confusion) if self.equal_labels else confusion

    def accuracy(self, confusion: np.ndarray) -> np.ndarray:
        return scores.accuracy(self.weighted(confusion))

    def macro_f1(self, confusion: np.ndarray) -> np.ndarray:
        return scores.macro_f1(self.weighted(confusion))

    def f1_by_label(self, confusion: np.ndarray) -> np.ndarray:
        return scores.f1_by_label(self.weighted(confusion))

    def macro_f1_at_mix(self, confusion: np.ndarray) -> np.ndarray:
        return scores.macro_f1(scores.equalize(confusion) * self.mix)

    def scores(self, answers: Answers) -> dict[str, Any]:
        at_mix = {} if self.mix is None else {"at_mix": estimate(answers, self.macro_f1_at_mix)}
        return at_mix | {
            "accuracy": estimate(answers, self.accuracy) | paper_protocol(answers, self.accuracy),
            "macro_f1": estimate(answers, self.macro_f1) | paper_protocol(answers, self.macro_f1),
            "f1": mean_over_seeds(answers, self.f1_by_label).tolist(),
            "confusion": answers.confusion.tolist(),
        }


def _summarize_runs(runs: Sequence[RunScores], split: _Split, model: str) -> dict[str, Any]:
    answers = split.answers[model]
    seeds = [seed.confusion for seed in answers.seeds]
    return {
        "calibration": pool([run.splits[split.name].calibration.model_dump() for run in runs]),
        "training_pairs": sum(runs[0].record["data"]["train"]["labels"].values()),
        "accuracy_by_seed": [float(split.accuracy(confusion)) for confusion in seeds],
        "runs": [
            {key: run.record[key] for key in _RUN_FIELDS}
            | {"macro_f1": float(split.macro_f1(confusion))}
            for run, confusion in zip(runs, seeds, strict=True)
        ],
        "examples": [example for example in runs[0].record["examples"] if "explanation" in example],
    }


def comparison(dataset: Mapping[str, Any], first: str, second: str) -> dict[str, float]:
    """Return the macro-F1 of `first` minus that of `second`, with its interval and p-value."""
    for entry in dataset["comparisons"]:
        if (entry["first"], entry["second"]) == (first, second):
            return entry
        if (entry["first"], entry["second"]) == (second, first):
            low, high = -entry["high"], -entry["low"]
            return {"value": -entry["value"], "low": low, "high": high, "p": entry["p"]}
    raise DanceError(f"{first} and {second} are not two models of one dataset")
