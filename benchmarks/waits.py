"""Counting the operations that would make the CPU wait for a GPU. This needs no GPU."""

import tempfile
from collections import Counter
from collections.abc import Callable
from typing import Any
from unittest import mock

import torch
from allennlp.common import Params
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.runs import build_run, load_config
from benchmarks.timing import Settings

# The result of each is a number, or has a shape that depends on the data.
_WAITING_OPERATORS = (
    "_local_scalar_dense",
    "_unique2",
    "bincount",
    "equal",
    "masked_select",
    "nonzero",
    "unique_consecutive",
    "unique_dim",
    "_coalesce",
    "_pack_padded_sequence",
)
_COPIES_TO_THE_HOST = ("tolist", "numpy", "cpu")


class _Operators(TorchDispatchMode):
    def __init__(self, counts: Counter[str]) -> None:
        super().__init__()
        self._counts = counts

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = func.overloadpacket.__name__, kwargs or {}
        by_mask = name in ("index", "index_put", "index_put_") and any(
            index is not None and index.dtype == torch.bool for index in args[1]
        )
        is_unsized = name == "repeat_interleave" and kwargs.get("output_size") is None
        if name in _WAITING_OPERATORS or by_mask or is_unsized:
            self._counts[name] += 1
        return func(*args, **kwargs)


class _Copies(TorchFunctionMode):
    """On a CPU these methods call no operator, so a dispatch mode does not see them."""

    def __init__(self, counts: Counter[str]) -> None:
        super().__init__()
        self._counts = counts

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self._counts.update({getattr(func, "__name__", "")} & {*_COPIES_TO_THE_HOST})
        return func(*args, **kwargs or {})


def count_waits(work: Callable[[], object]) -> Counter[str]:
    """Run `work` on the CPU, along the code paths that the project takes for a GPU."""
    counts: Counter[str] = Counter()
    with mock.patch.object(torch.Tensor, "is_cpu", False), _Copies(counts), _Operators(counts):
        work()
    return counts


def waits_in_a_step(config: Params) -> Counter[str]:
    """Count the waits in the second training step: model, clipping, optimizer and metrics."""
    with tempfile.TemporaryDirectory() as folder:
        trainer: Any = build_run(config, folder).trainer
        model, batch = trainer.model.train(), next(iter(trainer.data_loader))

        def step() -> None:
            trainer.optimizer.zero_grad()
            model(**batch)["loss"].backward()
            trainer.rescale_gradients()
            trainer.optimizer.step()
            if trainer._moving_average:
                trainer._moving_average.apply(1)
            model.get_metrics()

        count_waits(step)
        return count_waits(step)


def waits(settings: Settings) -> None:
    config = load_config("dance_ga", settings)
    config["trainer"]["cuda_device"] = -1
    counts = waits_in_a_step(config)
    print(f"Waits for the device in a step of dance_ga: {counts.total()} {dict(counts) or ''}")
