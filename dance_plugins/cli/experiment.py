"""`dance experiment`: train a grid of configs, datasets and seeds."""

import argparse
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from dance_plugins.cli.arguments import (
    add_columns_option,
    add_package_option,
    default_threads,
    positive,
)
from dance_plugins.errors import input_error


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "experiment",
        help="train a grid of configs, datasets and seeds",
        description="Train each run of a Jsonnet file, and predict its test data. Finished runs "
        "are skipped, killed ones are resumed, and a failed one does not stop the rest.",
    )
    parser.set_defaults(run=run)
    parser.add_argument("grid", type=Path, metavar="FILE", help="the experiment, in Jsonnet")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the runs' folder (default: runs/ and FILE's name)"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="PATTERN",
        help="run only these, by DATASET/MODEL or DATASET/MODEL/seed-N, such as 'desse5/dance_*'",
    )
    parser.add_argument(
        "--validation-only",
        action="store_true",
        help="leave the test data unscored, for tuning; a later call without it adds the test",
    )
    parser.add_argument(
        "--jobs", type=positive, default=1, metavar="N", help="runs at a time (default: 1)"
    )
    parser.add_argument(
        "--threads",
        type=positive,
        metavar="N",
        help="threads a run (default: OMP_NUM_THREADS, or cores / jobs)",
    )
    parser.add_argument(
        "--scores",
        type=Path,
        metavar="DIR",
        help="keep each run's scores here as a small file, and skip the runs that have one",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace the scores that are stored under --scores"
    )
    add_columns_option(parser)
    add_package_option(parser)
    parser.add_argument("--list", action="store_true", help="print the runs, and train nothing")


def run(arguments: argparse.Namespace) -> int:
    from dance_plugins.experiments.grid import PlannedRun, read_grid
    from dance_plugins.experiments.runner import Job, run_jobs
    from dance_plugins.experiments.runs import RunFolder
    from dance_plugins.experiments.workers import Setting

    runs = read_grid(arguments.grid)
    if arguments.columns:
        runs = [planned.with_columns(arguments.columns) for planned in runs]
    if arguments.only:
        chosen: dict[PlannedRun, None] = {}
        for pattern in arguments.only:
            matches = [r for r in runs if _matches(r.name, pattern)]
            if not matches:
                raise input_error(arguments.grid, None, f"no run matches {pattern}; see --list")
            chosen |= dict.fromkeys(matches)
        runs = list(chosen)
    if arguments.list:
        print("\n".join(planned.name for planned in runs))
        return 0
    out = arguments.out or Path("runs", arguments.grid.stem)
    splits = ["validation"] if arguments.validation_only else ["validation", "test"]
    setting = Setting(arguments.threads or default_threads(arguments.jobs), arguments.packages)
    scores = arguments.scores
    jobs = [
        Job(
            r,
            RunFolder(out / r.name),
            splits,
            scores and scores / f"{r.name}.json",
            arguments.force,
        )
        for r in runs
    ]
    print(f"{len(runs)} runs, each with its log, in {out}", flush=True)
    states: Counter[str] = Counter()
    for name, state, detail in run_jobs(jobs, arguments.jobs, setting):
        states[state] += 1
        line = f"[{states.total()}/{len(runs)}] {name}: {state}"
        print(f"{line}, {detail}" if detail else line, flush=True)
    print(", ".join(f"{count} {state}" for state, count in states.items()))
    return 1 if states["failed"] else 0


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")
