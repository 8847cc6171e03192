"""Lets Griffe read AllenNLP's docstrings, which are NumPy's with Markdown headings."""

import re
from typing import Any

import griffe

_HEADING = re.compile(r"^# (Parameters|Attributes)\n\n", re.M)
_ENTRY = re.compile(r"^(\w+) : `([^`\n]+)`(.*)$", re.M)


class AllenNlpSections(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring is not None:
            text = _HEADING.sub(lambda m: f"{m[1]}\n{'-' * len(m[1])}\n", obj.docstring.value)
            text = re.sub(r"^# Returns\n\n", "Returns\n-------\n:\n    ", text, flags=re.M)
            obj.docstring.value = _ENTRY.sub(lambda m: f"{m[1]} : {_type(m[2])}", text)


def _type(text: str) -> str:
    """The default comes from the signature. Griffe takes a comma for the start of one."""
    return text.replace(", ", ",")
