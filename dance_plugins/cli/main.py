"""The entry point. Subcommands import heavy libraries only when they run."""

import argparse
import io
import sys
from collections.abc import Sequence

from dance_plugins.cli import experiment, init, join, mine, model, report, serve, setup, suggest
from dance_plugins.errors import DanceError
from dance_plugins.settings import VERSION

# Each has `add_parser(subparsers)`, and sets `run(arguments) -> int` as its parser's default.
_SUBCOMMANDS = (suggest, join, serve, model, setup, init, mine, experiment, report)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="dance", description="Predict the connective that joins two clauses or sentences."
    )
    parser.add_argument("--version", action="version", version=f"dance {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in _SUBCOMMANDS:
        subcommand.add_parser(subparsers)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # An essay may hold more than the locale can show.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments)
    except (DanceError, OSError) as error:
        print(f"dance: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("dance: interrupted", file=sys.stderr)
        return 130
