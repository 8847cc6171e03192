"""Putting a mend around one of AllenNLP's functions."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def wrap(owner: Any, name: str, mend: Callable[..., Any]) -> None:
    """Replace `owner.name(...)` with `mend(original, ...)`. Class methods can be mended too."""
    is_class_method = isinstance(inspect.getattr_static(owner, name), classmethod)
    original = getattr(owner, name).__func__ if is_class_method else getattr(owner, name)
    mended: Any = wraps(original)(lambda *args, **kwargs: mend(original, *args, **kwargs))
    setattr(owner, name, classmethod(mended) if is_class_method else mended)
