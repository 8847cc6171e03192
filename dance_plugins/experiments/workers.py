"""What a run's process does, and how it is started."""

import multiprocessing
import os
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from filelock import FileLock, Timeout

from dance_plugins.errors import DanceError
from dance_plugins.experiments.runs import RunFolder

BUSY = 75  # The exit status of a worker whose run another process holds.


@dataclass(frozen=True)
class Setting:
    """What a worker takes over from the command."""

    threads: int
    packages: Sequence[str] = ()
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))

    def on_gpu(self, gpu: int) -> "Setting":
        """The same, for a process that sees only one of the GPUs that this one sees."""
        visible = self.environment.get("CUDA_VISIBLE_DEVICES")
        name = visible.split(",")[gpu] if visible else str(gpu)
        return Setting(
            self.threads, self.packages, self.environment | {"CUDA_VISIBLE_DEVICES": name}
        )

    def enter(self) -> None:
        os.environ.update(self.environment)
        import torch

        torch.set_num_threads(self.threads)
        import_packages(self.packages)


def import_packages(packages: Sequence[str]) -> None:
    """Register DAnCE, the plugins of the current folder, and `packages`, as `allennlp` does."""
    import dance_plugins.plugin  # noqa: F401, I001 (first, since it explains a missing AllenNLP)
    from allennlp.common.plugins import import_plugins
    from allennlp.common.util import import_module_and_submodules

    import_plugins()
    for package in packages:
        try:
            import_module_and_submodules(package)
        except ImportError as error:
            raise DanceError(f"cannot import the package {package} ({error})") from error


def process_context(with_gpus: bool) -> Any:
    """AllenNLP takes ten seconds to import, so on the CPU it is imported once.

    Importing spaCy probes CUDA, and a process that is forked after that cannot use a GPU.
    """
    if with_gpus or "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["dance_plugins.plugin", "dance_plugins.experiments.checking"])
    return context


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, DanceError) else f"{type(error).__name__}: {error}"


def check(jobs: Sequence[tuple[dict[str, Any], bool]], setting: Setting, out: Connection) -> None:
    """For each record, send the checksums of its plugins, or a new config's fault."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    for number, (record, is_new) in enumerate(jobs):
        try:
            if number == 0 or setting.packages:
                setting.enter()
            from dance_plugins.experiments.checking import check_config, code_checksums

            if is_new:
                check_config(record["config"], list(record["data"]["train"]["labels"]))
            out.send(code_checksums(record["config"]))
        except Exception as error:
            out.send(explain(error))


def work(
    folder: RunFolder, record: dict[str, Any], paths: dict[str, Any], setting: Setting
) -> None:
    folder.path.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.path / ".lock", blocking=False), folder.log.open("a") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
            folder.update(**record, error=None)
            try:
                setting.enter()
                from dance_plugins.experiments.training import finish_run

                finish_run(folder, paths)
            except Exception as error:
                traceback.print_exc()
                folder.update(error=explain(error))
                sys.exit(1)
    except Timeout:
        sys.exit(BUSY)
