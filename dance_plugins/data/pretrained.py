"""Loading from Hugging Face's hub or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from dance_plugins.errors import DanceError

DEFAULT_TRANSFORMER = "distilbert/distilroberta-base"


@contextmanager
def loading(model_name: str) -> Iterator[None]:
    """Turn a failure to find a pretrained model into a message."""
    try:
        yield
    except OSError as error:
        raise DanceError(
            f"cannot load the transformer {model_name}. It must be a folder, or a model on "
            f"huggingface.co, which needs a connection on first use. ({error})"
        ) from error
