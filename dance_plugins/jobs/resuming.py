"""Running the batches of a job, except for those that an earlier run has finished."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple, Protocol

from dance_plugins.jobs.workers import Workers


class Task(NamedTuple):
    run: Callable[[], Any]
    digest: bytes
    """A hash of the batch's text and settings, which prevents the reuse of stale results."""
    size: int
    """The amount to report to the progress callback when the task is done."""


class ResultStore(Protocol):
    def has(self, number: int, batch_digest: bytes) -> bool: ...

    def put(self, number: int, batch_digest: bytes, batch: Any) -> None: ...

    def keep_batches(self, count: int) -> None: ...


def run_tasks(
    tasks: Iterable[Task], pool: Workers, store: ResultStore, progress: Callable[[int], object]
) -> None:
    """Run the tasks whose results `store` lacks, and store each under its 0-based index."""
    running: dict[Future, tuple[int, bytes, int]] = {}

    def store_until(most_running: int) -> None:
        while len(running) > most_running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number, batch_digest, size = running.pop(future)
                store.put(number, batch_digest, future.result())
                progress(size)

    number = -1
    for number, task in enumerate(tasks):
        if store.has(number, task.digest):
            progress(task.size)
            continue
        running[pool.submit(task.run)] = number, task.digest, task.size
        # Queue one extra batch per worker, and read no further ahead than that.
        store_until(2 * pool.capacity())
    store_until(0)
    store.keep_batches(number + 1)
