"""The miners' speed, their growth in time and memory, and a check for leaked labels.

python -m benchmarks.mining speed|scale|one-line [DATA_DIR]
python -m benchmarks.mining leak CORPUS_DIR...

DATA_DIR, by default `DANCE_DATA_DIR`, holds the folders `fiction` and `wikipedia`.
"""

import argparse
import bz2
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.mining_leak import report_leak
from dance_plugins.discourse.inventory import label_set
from dance_plugins.mining.clause_miner import ClauseMiner
from dance_plugins.mining.corpus import mine_corpus
from dance_plugins.mining.inputs import Inputs
from dance_plugins.mining.pairs import Miner
from dance_plugins.mining.sentence_miner import SentenceMiner
from dance_plugins.mining.splits import split_shares
from dance_plugins.syntax.pipelines import load_spacy

TEXTS = {"sentences": "wikipedia", "clauses": "fiction"}
SPEED_CHARACTERS = 500_000
SCALE_CHARACTERS = {"sentences": 100_000_000, "clauses": 10_000_000}
ONE_LINE_CHARACTERS = 200_000_000
ROUNDS = 3


def paragraphs(folder: Path, characters: int, step: int = 1) -> Iterator[str]:
    """Every `step`th paragraph under `folder`, until they add up to `characters`."""
    texts = (each.text for batch in Inputs([folder]).batches() for each in batch.paragraphs)
    for text in islice(texts, 0, None, step):
        if characters <= 0:
            return
        characters -= len(text)
        yield text


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def parse_fully(texts: Sequence[str]) -> None:
    # The batch size is the clause miner's, and is faster here than spaCy's default.
    deque(load_spacy(exclude=()).pipe(texts, batch_size=64), maxlen=0)


def report_speed(data: Path, scratch: Path) -> None:
    """Time the whole job, from compressed file to corpus, against parsing text held in memory."""
    miners: dict[str, Miner] = {
        "sentences": SentenceMiner(),
        "clauses": ClauseMiner(label_set("books5")),
    }
    for unit, miner in miners.items():
        texts = list(paragraphs(data / TEXTS[unit], SPEED_CHARACTERS, step=100))
        path = scratch / f"{unit}.txt.bz2"
        path.write_bytes(bz2.compress("\n\n".join(texts).encode()))
        # Both sides load their model before the clock starts.
        miner.describe()
        parse_fully(texts[:20])
        mine = partial(mine_corpus, miner, [path], scratch / unit, split_shares(0, 0))
        rounds = [
            (cpu_seconds(partial(parse_fully, texts)), cpu_seconds(mine)) for _ in range(ROUNDS)
        ]
        words = sum(len(text.split()) for text in texts)
        full, mined = (words / statistics.median(times) for times in zip(*rounds, strict=True))
        ratios = ", ".join(f"{full_time / mine_time:.2f}" for full_time, mine_time in rounds)
        print(
            f"{unit}: {words:,} words; a CPU second: {mined:,.0f} mined, {full:,.0f} by spaCy;"
            f" ratio {mined / full:.2f} (rounds: {ratios})"
        )


def run_command(unit: str, path: Path) -> tuple[float, float]:
    """Run `dance mine`. Return its seconds, and the peak MB of it and its workers together."""
    command = [sys.executable, "-m", "dance_plugins.cli", "mine", unit, str(path)]
    command += ["--out", f"{path}.corpus", "--validation-share", "0", "--test-share", "0"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"dance mine {unit} failed on {path.name}")
    return time.perf_counter() - start, peak / 1e6


def report_scale(data: Path, scratch: Path) -> None:
    for unit, characters in SCALE_CHARACTERS.items():
        texts = list(paragraphs(data / TEXTS[unit], characters))
        figures = []
        for step in (10, 1):
            path = scratch / f"{unit}-{step}.txt"
            path.write_text("\n\n".join(texts[::step]), encoding="utf-8")
            figures.append((path.stat().st_size / 1e6, *run_command(unit, path)))
        for name, small, large in zip(("MB of text", "seconds", "peak MB"), *figures, strict=True):
            print(f"{unit}: {name} {small:,.1f} -> {large:,.1f} (x{large / small:.2f})")


def report_one_line(data: Path, scratch: Path) -> None:
    path = scratch / "one-line.txt"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{text} " for text in paragraphs(data / "wikipedia", ONE_LINE_CHARACTERS))
    seconds, peak = run_command("sentences", path)
    print(f"one line of {path.stat().st_size / 1e6:,.0f} MB: {seconds:.0f} s, peak {peak:,.0f} MB")


def main(argv: Sequence[str] | None = None) -> int:
    reports = {"speed": report_speed, "scale": report_scale, "one-line": report_one_line}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", nargs="?", default="speed", choices=[*reports, "leak"])
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR")
    arguments = parser.parse_args(argv)
    if arguments.report == "leak":
        if not arguments.folders:
            parser.error("give the folder of a mined corpus")
        for corpus in arguments.folders:
            report_leak(corpus)
        return 0
    data = arguments.folders[0] if arguments.folders else Path(os.environ.get("DANCE_DATA_DIR", ""))
    if not all((data / name).is_dir() for name in TEXTS.values()):
        parser.error("give, or set DANCE_DATA_DIR to, a folder that holds fiction/ and wikipedia/")
    with tempfile.TemporaryDirectory() as scratch:
        reports[arguments.report](data, Path(scratch))
    return 0


if __name__ == "__main__":
    sys.exit(main())
