"""Every mend to AllenNLP 2.10.1, each with its reason. `apply` puts them in place."""

import logging
import os
import re
import shutil
import signal
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any

import torch
from allennlp.commands import predict, train
from allennlp.common import cached_transformers
from allennlp.common import logging as common_logging
from allennlp.common.checks import ConfigurationError
from allennlp.data.data_loaders.multiprocess_data_loader import MultiProcessDataLoader, WorkerError
from allennlp.evaluation import SimpleEvaluator
from allennlp.models import archival
from allennlp.training import Checkpointer
from allennlp.training.learning_rate_schedulers import ReduceOnPlateauLearningRateScheduler
from allennlp.training.moving_average import MovingAverage
from overrides import overrides

from dance_plugins.errors import DanceError, input_error
from dance_plugins.storage import archive_files
from dance_plugins.storage.writing import atomic_path

logger = logging.getLogger(__name__)


@cache
def apply() -> None:
    _wrap(ReduceOnPlateauLearningRateScheduler, "__init__", _plateau_without_verbose)
    _wrap(cached_transformers, "get_tokenizer", _get_tokenizer)
    _wrap(Checkpointer, "load_checkpoint", _load_whole_checkpoint)
    _wrap(MovingAverage, "load_state_dict", _load_moving_average)
    _wrap(MultiProcessDataLoader, "_instance_worker", _quiet_worker)
    _wrap(SimpleEvaluator, "__call__", _evaluate_atomically)
    _wrap(archival, "archive_model", _archive_model)
    train.archive_model = archival.archive_model
    archival.extracted_archive = _extracted_archive  # type: ignore[assignment]
    predict._PredictManager = _PredictManager  # type: ignore[assignment, misc]
    if _is_allennlp_command():
        _wrap(common_logging, "prepare_global_logging", _keep_brief_errors)
        _wrap(sys, "excepthook", _report_briefly)


def _wrap(owner: Any, name: str, mend: Callable[..., Any]) -> None:
    """Replace `owner.name(...)` with `mend(original, ...)`."""
    original = getattr(owner, name)
    setattr(owner, name, wraps(original)(lambda *args, **kwargs: mend(original, *args, **kwargs)))


def _plateau_without_verbose(_: Any, self: Any, optimizer: Any, **settings: Any) -> None:
    """AllenNLP passes `verbose`, which PyTorch has dropped."""
    settings.pop("verbose", None)
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **settings)
    super(ReduceOnPlateauLearningRateScheduler, self).__init__(scheduler)


def _get_tokenizer(original: Any, model_name: str, **kwargs: Any) -> Any:
    """AllenNLP passes `add_special_tokens`, which transformers now refuses in a constructor."""
    kwargs.pop("add_special_tokens", None)
    return original(model_name, **kwargs)


def _load_whole_checkpoint(original: Any, self: Checkpointer) -> Any:
    """A run killed while saving leaves half a checkpoint, on which `--recover` would fail."""
    while (paths := self.find_latest_checkpoint()) and not all(map(zipfile.is_zipfile, paths)):
        logger.warning("the checkpoint %s is incomplete; going back to the one before", paths[0])
        for path in paths:
            Path(path).unlink(missing_ok=True)
    return original(self)


def _load_moving_average(_: Any, self: MovingAverage, state: dict[str, Any]) -> None:
    """AllenNLP swaps the model's parameters for saved copies, so the average would stand still."""
    for name, shadow in self._shadows.items():
        shadow.copy_(state["shadows"][name])


def _quiet_worker(original: Any, *args: Any) -> None:
    """A worker inherits AllenNLP's SIGTERM handler, and would print a traceback when stopped."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    original(*args)


def _evaluate_atomically(original: Any, *args: Any, **kwargs: Any) -> Any:
    """A failed evaluation would leave half an output file in place of the old one."""
    with ExitStack() as stack:
        for name in ("metrics_output_file", "predictions_output_file"):
            if kwargs.get(name):
                kwargs[name] = stack.enter_context(atomic_path(kwargs[name]))
        return original(*args, **kwargs)


def _archive_model(
    original: Any,
    serialization_dir: str | os.PathLike[str],
    weights: str = "best.th",
    archive_path: str | os.PathLike[str] | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    """An archive needs a format version and the files its config names, and must not be partial."""
    target = Path(archive_path or serialization_dir)
    target = target / "model.tar.gz" if target.is_dir() else target
    archive_files.write_manifest(serialization_dir)
    # AllenNLP looks for a relative checkpoint path inside the run's folder a second time.
    if not Path(serialization_dir, weights).exists():
        weights = str(Path(weights).absolute())
    with atomic_path(target) as scratch:
        included = [*(include_in_archive or []), archive_files.FOLDER]
        original(serialization_dir, weights, scratch, included)
    logger.info("the archive is %s", target)
    return str(target)


@contextmanager
def _extracted_archive(path: str | os.PathLike[str], cleanup: bool = True) -> Iterator[str]:
    """AllenNLP unpacks with no filter, so a member could be written anywhere."""
    folder = tempfile.mkdtemp()
    try:
        _unpack(path, folder)
        yield folder
    except BaseException:
        cleanup = True
        raise
    finally:
        if cleanup:
            shutil.rmtree(folder, ignore_errors=True)


def _unpack(path: str | os.PathLike[str], folder: str) -> None:
    try:
        with tarfile.open(path, "r:gz") as archive:
            for member in archive:
                inside = Path(folder, member.name).resolve().is_relative_to(Path(folder).resolve())
                if not inside or not (member.isfile() or member.isdir()):
                    cause = f"refused: {member.name!r} is not a plain file inside the archive"
                    raise input_error(path, None, cause)
                archive.extract(member, folder, filter="data")
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise input_error(path, None, f"not a model archive, or damaged ({error})") from error
    if not Path(folder, archival.CONFIG_NAME).is_file():
        raise input_error(path, None, "not a model archive: it has no config.json")
    archive_files.check_manifest(folder, path)


class _PredictManager(predict._PredictManager):
    """AllenNLP reads UTF-8 JSON only, names no line, and empties the output file at the start."""

    def __init__(self, predictor: Any, input_file: str, output_file: str | None, *args: Any):
        super().__init__(predictor, input_file, None, *args)
        self._output_path = output_file

    @overrides(check_signature=False)
    def _get_json_data(self) -> Iterator[dict[str, Any]]:
        if hasattr(self._predictor, "read_inputs"):
            return self._predictor.read_inputs(self._input_file)
        return super()._get_json_data()

    @overrides
    def run(self) -> None:
        with ExitStack() as stack:
            if self._output_path is not None:
                scratch = stack.enter_context(atomic_path(self._output_path))
                self._output_file = stack.enter_context(scratch.open("w", encoding="utf-8"))
            super().run()


def _is_allennlp_command() -> bool:
    main_package = getattr(sys.modules["__main__"], "__package__", None)
    return "allennlp.__main__" in sys.modules or main_package == "allennlp"


def _keep_brief_errors(original: Any, *args: Any, **kwargs: Any) -> None:
    """`allennlp train` installs an exception hook of its own."""
    original(*args, **kwargs)
    _wrap(sys, "excepthook", _report_briefly)


def _report_briefly(original: Any, kind: type, error: BaseException, traceback: Any) -> None:
    """A fault that the user can mend needs a message, not a traceback."""
    message = _user_message(error)
    if message is None or os.environ.get("ALLENNLP_DEBUG"):
        original(kind, error, traceback)
    else:
        print(f"\nerror: {message}", file=sys.stderr)


def _user_message(error: BaseException) -> str | None:
    if isinstance(error, DanceError | ConfigurationError | FileNotFoundError | PermissionError):
        return str(error)
    if isinstance(error, RuntimeError) and str(error).startswith(("RUNTIME ERROR", "STATIC ERROR")):
        return str(error).strip()  # Jsonnet's, with the file and the line.
    if isinstance(error, WorkerError | torch.multiprocessing.ProcessRaisedException):
        # Another process sends its error as the text of a traceback.
        found = re.findall(r"^ *[\w.]+\.(?:Dance|Configuration)Error: (.*)", str(error), re.M)
        return found[-1] if found else None
    return None
