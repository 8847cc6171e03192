"""Finds runs in experiment folders, score files and the output folders of `allennlp train`."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dance_plugins.errors import DanceError, input_error
from dance_plugins.experiments import records
from dance_plugins.experiments.grid import BASELINE, DEFAULT_SEED, Dataset, PlannedRun, baseline_run
from dance_plugins.experiments.run_scores import RunScores, read_scores, scores_of
from dance_plugins.experiments.runner import Job, run_jobs
from dance_plugins.experiments.runs import EXTERNAL_RUN, RunFolder
from dance_plugins.experiments.workers import Setting
from dance_plugins.storage.versioned import read_json

_SEED_SUFFIX = re.compile(r"(?<=.)[-_.]?(?:seed|s)?[-_.]?\d+$")
_SCORES = "seed-*.json"


def find_runs(folders: Sequence[Path], split: str, setting: Setting) -> list[RunScores]:
    """Return the scores of every run in or under `folders`.

    A model trained by `allennlp train` is first evaluated on the validation data and on `split`.
    Its predictions are saved, so later calls reuse them.
    """
    runs, files, trainings = set[Path](), set[Path](), set[Path]()
    for folder in folders:
        if not folder.is_dir():
            raise input_error(folder, None, "there is no such folder")
        found = [
            {path.parent for path in _under(folder, "run.json") if EXTERNAL_RUN not in path.parts},
            set(_under(folder, _SCORES)),
            {path.parent for path in _under(folder, "model.tar.gz") if _is_external(path.parent)},
        ]
        if not any(found):
            advice = "create some with `dance experiment` or `allennlp train`"
            raise DanceError(f"{folder}: there are no runs in it; {advice}")
        for known, new in zip((runs, files, trainings), found, strict=True):
            known |= new
    scores = [scores_of(RunFolder(path)) for path in sorted(runs)]
    scores += map(read_scores, sorted(files))
    jobs = list(
        _external_jobs(sorted(trainings), list(dict.fromkeys(["validation", split])), scores)
    )
    for name, state, detail in run_jobs(jobs, 1, setting) if jobs else ():
        if state in ("failed", "busy"):
            raise DanceError(f"cannot score {name}: {detail}")
        print(f"dance: scored {name}", file=sys.stderr)
    return scores + [scores_of(job.folder) for job in jobs]


def _under(folder: Path, pattern: str) -> Iterator[Path]:
    return (path.resolve() for path in folder.rglob(pattern))


def _is_external(training: Path) -> bool:
    """Return whether `allennlp train` wrote this folder outside an experiment."""
    return (training / "config.json").is_file() and not (training.parent / "run.json").exists()


def _external_jobs(
    trainings: Sequence[Path], splits: list[str], others: Sequence[RunScores]
) -> Iterator[Job]:
    """Yield the jobs that evaluate `allennlp train` folders and train any missing baselines.

    Folders whose configs differ only in the seed count as one model, which is named after the first
    of those folders.
    """
    by_config: dict[str, list[tuple[Path, dict[str, Any]]]] = defaultdict(list)
    for training in trainings:
        config = read_json(training / "config.json")
        if not (isinstance(config, dict) and "validation_data_path" in config):
            raise input_error(
                training / "config.json", None, "the config has no validation_data_path"
            )
        unseeded = {key: value for key, value in config.items() if not key.endswith("_seed")}
        by_config[json.dumps(unseeded, sort_keys=True)].append((training, config))
    covered = {run.record["dataset"] for run in others if run.record["model"] == BASELINE}
    baselines = {}
    for group in by_config.values():
        first, config = group[0]
        path = config["validation_data_path"]
        path = str(Path(path["path"] if isinstance(path, dict) else path).parent)
        name, dataset = _name(Path(path).name), Dataset(path=path)
        model = _name(_SEED_SUFFIX.sub("", first.name) if group[1:] else first.name)
        if config.get("vocabulary", {}).get("word_pairs") is False and name not in covered:
            model = BASELINE
            covered.add(name)
        for training, own in group:
            seed = own.get("random_seed", DEFAULT_SEED)
            run = PlannedRun(name, dataset, model, seed, json.dumps(own))
            yield Job(run, RunFolder(training / EXTERNAL_RUN), splits)
        changes = {key: value for key, value in config.items() if key.endswith("_data_path")}
        run = baseline_run(
            name, dataset, changes | {"dataset_reader": records.reader_settings(config)}
        )
        baselines[name] = Job(run, RunFolder(first / EXTERNAL_RUN / BASELINE), splits)
    yield from (job for name, job in baselines.items() if name not in covered)


def _name(text: str) -> str:
    return re.sub(r"[^\w.+-]", "_", text).lstrip(".") or "unnamed"
