"""`dance join`: print the best ways to link two sentences."""

import argparse
import json
from dataclasses import asdict
from typing import Any

from dance_plugins.advice.printing import describe_joining
from dance_plugins.cli.arguments import add_device_option, add_model_option, start_advisor


def add_parser(subparsers: Any) -> None:
    about = "the best ways to link two sentences"
    parser = subparsers.add_parser("join", help=f"print {about}", description=f"Print {about}.")
    parser.set_defaults(run=run)
    parser.add_argument("first", metavar="FIRST", help="the first sentence")
    parser.add_argument("second", metavar="SECOND", help="the second sentence")
    parser.add_argument(
        "--json", action="store_true", help="print the result as JSON (default: plain text)"
    )
    add_model_option(parser)
    add_device_option(parser)


def run(arguments: argparse.Namespace) -> int:
    joining = start_advisor(arguments).join(arguments.first, arguments.second)
    print(json.dumps(asdict(joining), indent=2) if arguments.json else describe_joining(joining))
    return 0
