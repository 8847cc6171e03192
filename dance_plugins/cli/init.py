"""`dance init`: make the current folder one where the `allennlp` command finds DAnCE."""

import argparse
from pathlib import Path

from dance_plugins.storage.bundled import bundled_folder
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.writing import atomic_path, atomic_write

_PLUGIN = "dance_plugins.plugin"


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "init",
        help="put .allennlp_plugins and the configs into the current folder",
        description="Write .allennlp_plugins and training_configs/. Files you changed are kept.",
    )
    parser.add_argument("--force", action="store_true", help="replace configs that differ")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    _name_plugin(Path(".allennlp_plugins"))
    configs = bundled_folder("training_configs")
    for source in sorted(configs.rglob("*sonnet")):
        target, content = Path(configs.name, source.relative_to(configs)), source.read_bytes()
        if target.exists() and target.read_bytes() != content and not arguments.force:
            print(f"kept your {target}; --force replaces it")
            continue
        with atomic_path(target) as scratch:
            scratch.write_bytes(content)
    print("Ready. Try: allennlp train training_configs/dance_ga.jsonnet -s runs/ga")
    return 0


def _name_plugin(path: Path) -> None:
    plugins = []
    if path.exists():
        with open_text(path) as file:
            plugins = file.read().split()
    with atomic_write(path) as file:
        file.writelines(f"{plugin}\n" for plugin in dict.fromkeys([*plugins, _PLUGIN]))
