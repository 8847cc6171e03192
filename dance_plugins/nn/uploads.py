"""Moving batches to a GPU without making the CPU wait for it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate
from typing import Any, TypeVar

import torch
from torch import Tensor

T = TypeVar("T")

_BATCHES_AHEAD = 4
# Each tensor starts at a multiple of this many bytes, so that it can be viewed as any type.
_ALIGNMENT = 16


class PackedBatch:
    """A batch whose tensors share one buffer, so that a single transfer uploads all of them.

    # Parameters

    batch : `dict[str, Any]`
        Tensors in nested dictionaries, lists and tuples. Other values are passed on unchanged.
    pin : `bool`
        Whether the buffer is in pinned memory, which an asynchronous transfer requires.
    """

    def __init__(self, batch: dict[str, Any], pin: bool) -> None:
        self._batch = batch
        tensors: list[Tensor] = []
        _map_tensors(tensors.append, batch)
        sizes = (-(-tensor.nbytes // _ALIGNMENT) * _ALIGNMENT for tensor in tensors)
        *self._starts, size = accumulate(sizes, initial=0)
        self._buffer = torch.empty(size, dtype=torch.uint8, pin_memory=pin)
        for start, tensor in zip(self._starts, tensors, strict=True):
            _view(self._buffer, start, tensor).copy_(tensor)

    def to(self, device: torch.device) -> dict[str, Any]:
        """Start the transfer, and return the batch as views of the buffer on `device`."""
        buffer, starts = self._buffer.to(device, non_blocking=True), iter(self._starts)
        return _map_tensors(lambda tensor: _view(buffer, next(starts), tensor), self._batch)


def upload(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy a tensor from the CPU to `device`, without waiting for a GPU."""
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def prefetch(
    make_batch: Callable[[T], dict[str, Any]], items: Iterable[T], device: torch.device
) -> Iterator[dict[str, Any]]:
    """Yield `make_batch(item)` on `device` for each item, while a thread prepares the next ones."""

    def prepare(item: T) -> PackedBatch:
        if device.type != "cuda":
            return PackedBatch(make_batch(item), pin=False)
        with torch.cuda.device(device):  # A new thread would otherwise open a context on GPU 0.
            return PackedBatch(make_batch(item), pin=True)

    pending: deque[Future[PackedBatch]] = deque()
    with ThreadPoolExecutor(1) as thread:
        for item in items:
            pending.append(thread.submit(prepare, item))
            if len(pending) > _BATCHES_AHEAD:
                yield pending.popleft().result().to(device)
        yield from (future.result().to(device) for future in pending)


def _view(buffer: Tensor, start: int, like: Tensor) -> Tensor:
    return buffer[start : start + like.nbytes].view(like.dtype).view(like.shape)


def _map_tensors(function: Callable[[Tensor], Any], value: Any) -> Any:
    if isinstance(value, Tensor):
        return function(value)
    if isinstance(value, dict):
        return {key: _map_tensors(function, item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_map_tensors(function, item) for item in value)
    # A named tuple.
    if isinstance(value, tuple) and any(isinstance(item, Tensor) for item in value):
        return type(value)(*(_map_tensors(function, item) for item in value))
    return value
