"""Loading from Hugging Face's hub or from a folder."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from dance_plugins.errors import DanceError

_ABOUT_THE_POOLER = re.compile(r": \[('[\w.]*pooler[\w.]*',? ?)+\]")


def _is_worth_saying(record: logging.LogRecord) -> bool:
    """No model here uses a pooler, so it is no news that one is missing or left over."""
    return not _ABOUT_THE_POOLER.search(record.getMessage())


@contextmanager
def loading(model_name: str) -> Iterator[None]:
    """Turn a failure to find a pretrained model into a message."""
    logging.getLogger("transformers.modeling_utils").addFilter(_is_worth_saying)
    try:
        yield
    except OSError as error:
        raise DanceError(
            f"cannot load the transformer {model_name}. It must be a folder, or a model on "
            f"huggingface.co, which needs a connection on first use. ({error})"
        ) from error
