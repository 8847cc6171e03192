"""Times two implementations alternately, so that noise on the machine affects both."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Settings:
    dataset: str
    pairs: int
    rounds: int
    device: torch.device


def seconds(job: Callable[[], object]) -> float:
    _wait_for_device()
    start = time.perf_counter()
    job()
    _wait_for_device()
    return time.perf_counter() - start


def _wait_for_device() -> None:
    if torch.cuda.is_available():
        torch.cuda.synchronize()


def speed_ratios(
    ours: Callable[[], float], reference: Callable[[], float], rounds: int
) -> list[float]:
    """Return the speed ratio of each round, after a warm-up. Each function returns seconds."""
    ours(), reference()
    ratios = []
    for round_ in range(rounds):
        times = {job: job() for job in ((ours, reference) if round_ % 2 else (reference, ours))}
        ratios.append(times[reference] / times[ours])
    return ratios


def report(measure: str, values: list[float]) -> None:
    spread = f" ({min(values):.2f} to {max(values):.2f})" if len(values) > 1 else ""
    print(f"{measure}: {statistics.median(values):.2f}{spread}", flush=True)
