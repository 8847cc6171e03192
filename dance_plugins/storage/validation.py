"""Validates data from a file against a pydantic model."""

from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from dance_plugins.errors import DanceError, printable

T = TypeVar("T")


def validate(kind: type[T], value: Any, where: object) -> T:
    """Validate `value`, or raise a `DanceError` that names `where` and the first bad field."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        field = ".".join(map(str, first["loc"]))
        raise DanceError(printable(": ".join(filter(None, (str(where), field, cause))))) from None
