"""Executes a grid. Each run has its own process, so a crash does not affect the other runs."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple

from dance_plugins.devices import usable_gpus
from dance_plugins.errors import DanceError, input_error
from dance_plugins.experiments import records, workers
from dance_plugins.experiments.grid import PlannedRun
from dance_plugins.experiments.run_scores import RunScores, read_scores, scores_of, write_scores
from dance_plugins.experiments.runs import EXTERNAL_RUN, RunFolder
from dance_plugins.storage.archive_config import objects_in


class Outcome(NamedTuple):
    run: str
    state: str
    """One of "done", "skipped" (already finished), "busy" (locked by a process) or "failed"."""
    detail: str = ""


@dataclass
class Job:
    run: PlannedRun
    folder: RunFolder
    splits: Sequence[str]
    scores_file: Path | None = None
    force: bool = False
    """Whether scores that are already in `scores_file` may be replaced."""
    record: Any = None
    earlier: Any = None
    """The record of any existing results, read from the run's folder or from `scores_file`."""
    is_finished: bool = False

    def plan(self) -> None:
        """Build the run's record and check it against any existing results."""
        self.record = records.initial_record(self.run)
        is_foreign = not self.folder.record_file.exists() and self.folder.path.name != EXTERNAL_RUN
        if is_foreign and (
            files := [p for p in self.folder.path.rglob("[!.]*") if p != self.folder.log]
        ):
            raise input_error(files[0], None, "no experiment wrote this file; choose another --out")
        if self.folder.has_work():
            self.earlier = self.folder.record()
            self.is_finished = all(self.folder.predictions(s).exists() for s in self.splits)
            self._check_stored_scores()
        elif stored := self._protected_scores():
            self.earlier, self.is_finished = stored.record, set(self.splits) <= stored.splits.keys()
        self.compare()

    def compare(self) -> None:
        """Raise a `DanceError` if the existing results belong to a different run."""
        if self.earlier and (part := records.changed_part(self.earlier, self.record)):
            place = self.folder.path if self.folder.has_work() else self.scores_file
            advice = f"give the model another name, or delete {place}"
            raise DanceError(f"its {part} changed after it was trained; {advice}")

    def save_scores(self) -> None:
        """Write the run's score file.

        An existing file is replaced only if `force` is set or the new scores add a split.
        """
        if self.scores_file and self.folder.has_work():
            scores, stored = scores_of(self.folder), self._protected_scores()
            if stored is None or stored.splits.keys() < scores.splits.keys():
                write_scores(self.scores_file, scores)

    def _protected_scores(self) -> RunScores | None:
        if self.force or not (self.scores_file and self.scores_file.exists()):
            return None
        return read_scores(self.scores_file)

    def _check_stored_scores(self) -> None:
        stored = self._protected_scores()
        if stored and (part := records.changed_part(stored.record, self.earlier)):
            cause = f"it holds the scores of a run whose {part} differs"
            raise input_error(stored.origin, None, f"{cause}; add --force to replace them")


def run_jobs(jobs: Sequence[Job], at_once: int, setting: workers.Setting) -> Iterator[Outcome]:
    """Check all jobs, then train and predict, with at most `at_once` jobs running in parallel.

    Each job's outcome is yielded as soon as it is known.
    """
    records.clear_data_cache()
    gpus = usable_gpus()
    context = workers.process_context(bool(gpus))
    planned = []
    for job in jobs:
        try:
            job.plan()
            planned.append(job)
        except DanceError as error:
            yield Outcome(job.run.name, "failed", str(error))
    faults = dict(_check(planned, context, setting))
    yield from (Outcome(name, "failed", fault) for name, fault in faults.items())
    running: dict[Any, tuple[Any, Job, int]] = {}

    def wait_until(most_running: int) -> Iterator[Outcome]:
        while len(running) > most_running:
            for sentinel in wait(list(running)):
                process, job, _ = running.pop(sentinel)
                process.join()
                yield _outcome(job, process.exitcode)

    try:
        for job in (job for job in planned if job.run.name not in faults):
            if job.is_finished:
                job.save_scores()
                yield Outcome(job.run.name, "skipped")
                continue
            yield from wait_until(0 if _reads_output_of(job, running.values()) else at_once - 1)
            try:  # An earlier run of the grid may have created a file that this one reads.
                job.record["files"] = records.file_checksums(job.record["config"])
                job.compare()
            except DanceError as error:
                yield Outcome(job.run.name, "failed", str(error))
                continue
            taken = [gpu for _, _, gpu in running.values()]
            gpu = min(gpus, key=taken.count, default=0)
            paths = {s: records.data_path(job.run, job.record["config"], s) for s in job.splits}
            arguments = job.folder, job.record, paths, setting.on_gpu(gpu) if gpus else setting
            process = context.Process(target=workers.work, args=arguments)
            process.start()
            running[process.sentinel] = process, job, gpu
        yield from wait_until(0)
    finally:
        for process, _, _ in running.values():
            process.kill()


def _reads_output_of(job: Job, running: Iterable[tuple[Any, Job, int]]) -> bool:
    """Return whether `job` needs the archive of a running job, as in `start_from` or `teacher`."""
    archives = {os.path.realpath(other.folder.archive) for _, other, _ in running}
    settings = (value for part in objects_in(job.record["config"]) for value in part.values())
    return any(isinstance(value, str) and os.path.realpath(value) in archives for value in settings)


def _check(
    jobs: Sequence[Job], context: Any, setting: workers.Setting
) -> Iterator[tuple[str, str]]:
    """Check the configs in a subprocess, and add the plugin checksums to each job's record.

    Yields the name and the error message of each run that cannot proceed.
    """
    jobs = [job for job in jobs if not job.is_finished or job.earlier.get("code")]
    if not jobs:
        return
    tasks = {_check_key(job): (job.record, not job.earlier) for job in jobs}
    results, sender = context.Pipe(duplex=False)
    process = context.Process(target=workers.check, args=(list(tasks.values()), setting, sender))
    process.start()
    sender.close()
    answers: dict[str, Any] = {}
    try:
        answers.update((key, results.recv()) for key in tasks)
        process.join(timeout=10)  # Killing it would make Python warn about leaked locks.
    except EOFError:  # A config crashed the process. Its own run will report the crash.
        pass
    finally:
        process.kill()
        process.join()
    for job in jobs:
        try:
            if isinstance(answer := answers.get(_check_key(job)), str):
                raise DanceError(answer)
            job.record |= {} if answer is None else {"code": answer}
            job.compare()
        except DanceError as error:
            yield job.run.name, str(error)


def _check_key(job: Job) -> str:
    """Return a key shared by runs that differ only in seed or data, so that one check suffices."""
    config = job.record["config"]
    return json.dumps({k: v for k, v in config.items() if not k.endswith(("_seed", "_data_path"))})


def _outcome(job: Job, status: int) -> Outcome:
    if status == workers.BUSY:
        return Outcome(job.run.name, "busy", "another process is running it")
    record = job.folder.record()
    if status == 0:
        job.save_scores()
        return Outcome(job.run.name, "done", f"trained in {record['seconds']:.0f} s")
    cause = record.get("error") or f"its process ended with status {status}"
    return Outcome(job.run.name, "failed", f"{cause} (see {job.folder.log})")
