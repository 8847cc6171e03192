"""Runs a request's work in a thread that stops when the client disconnects."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

from fastapi import Request

T = TypeVar("T")
Check = Callable[[int], None]
"""A callback that the work calls often. It raises if the work should stop."""

_POLL_SECONDS = 0.1
_LONG_CHARACTERS = 10_000


class AbandonedError(Exception):
    """The client has left, or the server is stopping."""


class Lane:
    """Limits the number of requests that work at once. The others wait without using a thread."""

    def __init__(self, width: int, stopping: threading.Event) -> None:
        self._places, self._stopping = threading.Semaphore(width), stopping

    async def run(self, request: Request, work: Callable[[Check], T]) -> T:
        abandoned = threading.Event()

        def check(_: int = 0) -> None:
            if abandoned.is_set() or self._stopping.is_set():
                raise AbandonedError

        def in_turn() -> T:
            try:
                return work(check)
            finally:
                self._places.release()

        watcher = asyncio.create_task(_until_gone(request))
        watcher.add_done_callback(lambda _: abandoned.set())
        try:
            while not self._places.acquire(blocking=False):
                await asyncio.sleep(_POLL_SECONDS)
                check()
            return await asyncio.to_thread(in_turn)
        finally:
            watcher.cancel()


class Lanes:
    """Separate queues for long and short texts, so that a long text never delays a short one."""

    def __init__(self, stopping: threading.Event) -> None:
        self.short, self.long = Lane(4, stopping), Lane(1, stopping)

    def for_text(self, text: str) -> Lane:
        return self.long if len(text) > _LONG_CHARACTERS else self.short


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
