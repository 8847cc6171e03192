"""A helper for patching AllenNLP's functions."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def wrap(owner: Any, name: str, patch: Callable[..., Any]) -> None:
    """Replace `owner.name(...)` with `patch(original, ...)`. Class methods can be patched too."""
    is_class_method = isinstance(inspect.getattr_static(owner, name), classmethod)
    original = getattr(owner, name).__func__ if is_class_method else getattr(owner, name)
    patched: Any = wraps(original)(lambda *args, **kwargs: patch(original, *args, **kwargs))
    setattr(owner, name, classmethod(patched) if is_class_method else patched)
