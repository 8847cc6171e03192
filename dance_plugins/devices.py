"""The one place where a device is chosen. A device is a GPU's number, or `CPU`."""

import logging
import re
from functools import cache

from dance_plugins.errors import DanceError

logger = logging.getLogger(__name__)

CPU = -1
_NAME = re.compile(r"auto|cpu|cuda(?::(\d{1,3}))?")


def parse_device(name: str) -> int | None:
    """Read `cpu`, `cuda`, `cuda:1`, or `auto`, which is None."""
    if (found := _NAME.fullmatch(name.lower())) is None:
        raise ValueError(f"{name!r} is none of auto, cpu, cuda and cuda:N")
    return {"auto": None, "cpu": CPU}.get(found[0], int(found[1] or 0))


def choose_device(wanted: int | None = None) -> int:
    """The device that is asked for, which must work; or else the first GPU, if it works."""
    if wanted is not None and wanted < 0:
        return CPU
    if wanted is None:
        return _best_device()
    if fault := _fault(wanted):
        raise DanceError(f"cannot use GPU {wanted}: {fault}")
    return wanted


def usable_gpus() -> list[int]:
    """Every GPU, if the first works."""
    import torch

    return [] if choose_device() == CPU else list(range(torch.cuda.device_count()))


def torch_name(device: int) -> str:
    return "cpu" if device == CPU else f"cuda:{device}"


@cache
def _best_device() -> int:
    import torch

    if not torch.cuda.device_count():
        return CPU
    if fault := _fault(0):
        logger.warning("using the CPU, as this build of PyTorch cannot run on the GPU: %s", fault)
        return CPU
    return 0


def _fault(gpu: int) -> str | None:
    """Only a real computation shows that the driver and the card suit this build of PyTorch."""
    import torch

    if gpu >= (count := torch.cuda.device_count()):
        return f"PyTorch finds {count} GPUs"
    try:
        (torch.ones(2, device=torch_name(gpu)) + 1).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().splitlines()[0]
    return None
