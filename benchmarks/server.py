"""How a server shares itself between a long essay and a sentence, and how soon it stops."""

import json
import re
import socket
import statistics
import threading
import time
from http.client import HTTPConnection
from itertools import cycle

from fastapi.testclient import TestClient

from benchmarks import ESSAY
from dance_plugins.advice.advisor import Advisor
from dance_plugins.web.app import create_app, server_for

_LONG_BYTES = 150_000
_ESSAY_WORDS = 500
_ROUNDS = 15


def _send(port: int, text: str) -> HTTPConnection:
    connection = HTTPConnection("127.0.0.1", port)
    body, headers = json.dumps({"text": text}), {"Content-Type": "application/json"}
    connection.request("POST", "/api/suggest", body, headers)
    return connection


def _sentence_seconds(port: int, first_number: int) -> float:
    """Each sentence is new, so that none is answered from memory."""
    times = []
    for number in range(first_number, first_number + _ROUNDS):
        start = time.perf_counter()
        _send(port, f"He failed test {number} although he had not studied.").getresponse().read()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_sharing(advisor: Advisor) -> None:
    essay = ESSAY.read_text(encoding="utf-8")
    copies = (essay.replace(". ", f" in year {n}. ") for n in range(_LONG_BYTES // len(essay) + 1))
    server = server_for(create_app(advisor, None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, thread = (
            listener.getsockname()[1],
            threading.Thread(target=server.run, args=[[listener]]),
        )
        thread.start()
        alone = _sentence_seconds(port, 100)
        long = _send(port, "\n".join(copies)[:_LONG_BYTES])
        beside = _sentence_seconds(port, 200)
        long.close()
        left = last_work = time.perf_counter()
        while time.perf_counter() - last_work < 2:
            used = time.process_time()
            time.sleep(0.1)
            last_work = time.perf_counter() if time.process_time() - used > 0.02 else last_work
        server.should_exit = True
        thread.join()
    print(
        f"A sentence: {alone:.3f} s alone, {beside:.3f} s beside 150 KB; ratio {beside / alone:.2f}"
    )
    print(f"Work stopped {last_work - left:.1f} s after its client left")


def print_rechecking(advisor: Advisor) -> None:
    """Check a new essay of 500 words, and then again with one of its five paragraphs changed."""
    sentences = cycle(re.split(r"(?<=\.)\s+", ESSAY.read_text(encoding="utf-8")))
    paragraphs, words = [""] * 5, 0
    while words < _ESSAY_WORDS:
        paragraphs[5 * words // _ESSAY_WORDS] += (sentence := next(sentences)) + " "
        words += len(sentence.split())
    times: list[list[float]] = [[], []]
    with TestClient(create_app(advisor, None)) as client:
        for number in range(_ROUNDS):
            essay = [text.replace(". ", f" in year {number}. ") for text in paragraphs]
            for taken in times:
                start = time.perf_counter()
                client.post("/api/suggest", json={"text": "\n\n".join(essay)}).raise_for_status()
                taken.append(time.perf_counter() - start)
                essay[number % 5] = "As we saw, " + essay[number % 5]
    first, again = map(statistics.median, times)
    print(f"{words} words: {first:.3f} s, {again:.3f} s after a change; ratio {again / first:.2f}")
