"""Running a grid. Each run has a process of its own, so no crash can take the others with it."""

import hashlib
import json
import multiprocessing
import os
import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from dance_plugins.corpora.datasets import read_pairs
from dance_plugins.corpora.rows import Layout
from dance_plugins.errors import DanceError
from dance_plugins.experiments.grid import PlannedRun
from dance_plugins.experiments.runs import RunFolder

_BUSY = 75  # The exit status of a worker whose run another process holds.


class Outcome(NamedTuple):
    run: str
    state: str
    """One of done, skipped (it was finished), busy (another process has it) and failed."""
    detail: str = ""


def run_grid(
    runs: Sequence[PlannedRun], out: Path, splits: Sequence[str], jobs: int, threads: int
) -> Iterator[Outcome]:
    """Bring each run up to its predictions for `splits`, and yield its outcome as it ends."""
    _describe_data.cache_clear()
    context = multiprocessing.get_context("forkserver")
    # AllenNLP takes ten seconds to import, and so it is imported once.
    context.set_forkserver_preload(["dance_plugins.experiments.training"])
    running: dict[Any, tuple[Any, str]] = {}

    def wait_until(most_running: int) -> Iterator[Outcome]:
        while len(running) > most_running:
            for sentinel in wait(list(running)):
                process, name = running.pop(sentinel)
                process.join()
                yield _outcome(name, RunFolder(out / name), process.exitcode)

    try:
        for run in runs:
            yield from wait_until(jobs - 1)
            folder = RunFolder(out / run.name)
            try:
                record = _plan(run, folder)
            except DanceError as error:
                yield Outcome(run.name, "failed", str(error))
                continue
            if all(folder.predictions(split).exists() for split in splits):
                yield Outcome(run.name, "skipped")
                continue
            paths = {split: _data_path(run, record["config"], split) for split in splits}
            arguments = folder, record, paths, threads, dict(os.environ)
            process = context.Process(target=_work, args=arguments)
            process.start()
            running[process.sentinel] = process, run.name
        yield from wait_until(0)
    finally:
        for process, _ in running.values():
            process.kill()


def _plan(run: PlannedRun, folder: RunFolder) -> dict[str, Any]:
    """The record that the run starts with. Work done under another one is never taken for it."""
    config = run.config()
    reader = config.get("dataset_reader", {})
    layout = json.dumps({key: reader[key] for key in ("columns", "skip_comments") if key in reader})
    data = {
        split: _describe_data(json.dumps(_data_path(run, config, split)), layout)
        for split in ("train", "validation", "test")
    }
    record = {
        "dataset": run.dataset.name,
        "model": run.model,
        "seed": run.seed,
        "equal_labels": run.dataset.equal_labels,
        "config": config,
        "data": data,
    }
    earlier = folder.record()
    has_work = any(any(folder.path.rglob(kind)) for kind in ("*.th", "*.tar.gz", "*.jsonl"))
    for key in ("config", "data", "equal_labels"):
        if has_work and earlier.get(key) != record[key]:
            raise DanceError(
                f"its {key} changed after it was trained; "
                f"give the model another name, or delete {folder.path}"
            )
    return record


def _data_path(run: PlannedRun, config: dict[str, Any], split: str) -> Any:
    return config.get(f"{split}_data_path") or f"{run.dataset.path.rstrip('/')}/{split}"


@cache
def _describe_data(data_path: str, layout: str) -> dict[str, Any]:
    """The checksum is over the pairs, so a file's format and place do not enter it."""
    pairs = read_pairs(json.loads(data_path), Layout(**json.loads(layout)))
    sha256 = hashlib.sha256()
    for pair in pairs:
        if pair.label is None and pair.place:
            raise pair.place.error('"label" is missing or empty; an experiment needs it')
        sha256.update(json.dumps([pair.first, pair.second, pair.label, pair.source]).encode())
    return {"sha256": sha256.hexdigest(), "labels": dict(Counter(pair.label for pair in pairs))}


def _work(
    folder: RunFolder,
    record: dict[str, Any],
    data_paths: dict[str, Any],
    threads: int,
    environment: dict[str, str],
) -> None:
    os.environ.update(environment)
    folder.path.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.path / ".lock", blocking=False), folder.log.open("a") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
            folder.update(**record, error=None)
            try:
                from dance_plugins.experiments.training import finish_run

                finish_run(folder, data_paths, threads)
            except Exception as error:
                traceback.print_exc()
                kind = "" if isinstance(error, DanceError) else f"{type(error).__name__}: "
                folder.update(error=f"{kind}{error}")
                sys.exit(1)
    except Timeout:
        sys.exit(_BUSY)


def _outcome(name: str, folder: RunFolder, status: int) -> Outcome:
    if status == _BUSY:
        return Outcome(name, "busy", "another process is running it")
    record = folder.record()
    if status == 0:
        return Outcome(name, "done", f"trained in {record['seconds']:.0f} s")
    cause = record.get("error") or f"its process ended with status {status}"
    return Outcome(name, "failed", f"{cause} (see {folder.log})")
