"""The text of a request, and the way back to the client's offsets."""

import json
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any

from dance_plugins.errors import DanceError
from dance_plugins.text.document import Stretch
from dance_plugins.text.normal_form import SURROGATE


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2


class CheckedText:
    """`text` is what a reader sees. The client counts UTF-16 code units, markup included."""

    def __init__(self, form: Mapping[str, str]) -> None:
        self._spans: list[Stretch] = []
        self._is_markup: list[bool] = []
        self.protected: list[Stretch] = []
        """The stretches of `text` that stand for markup."""
        parts, units = [], 0
        for written, seen in _parts(form):
            start, end = len(self._spans), units + utf16_length(written)
            if seen is None:
                edges = list(accumulate(map(utf16_length, written), initial=units))
                self._spans += pairwise(edges)
            else:
                self._spans += [(units, end)] * len(seen)
                self.protected += [(start, len(self._spans))] if seen.strip() else []
            self._is_markup += [seen is not None] * (len(self._spans) - start)
            parts.append(written if seen is None else seen)
            units = end
        self.text = SURROGATE.sub("\ufffd", "".join(parts))

    def client_span(self, start: int, end: int) -> Stretch:
        """The client's offsets for a stretch of `text`, which must not be empty."""
        return self._spans[start][0], self._spans[end - 1][1]

    def is_plain(self, start: int, end: int) -> bool:
        """Whether the client can replace a stretch without losing markup."""
        first, last = self.client_span(start, end)
        is_whole = last - first == utf16_length(self.text[start:end])
        return is_whole and not any(self._is_markup[start:end])


def _parts(form: Mapping[str, str]) -> Iterator[tuple[str, str | None]]:
    """Yield each part as it is written, and for markup also as it is to be read."""
    if ("text" in form) == ("data" in form):
        raise DanceError("give exactly one of the parameters 'text' and 'data'")
    try:
        data: Any = json.loads(form["data"]) if "data" in form else {"text": form["text"]}
    except (ValueError, RecursionError):
        raise DanceError("'data' is not valid JSON") from None
    parts = data.get("annotation", [data]) if isinstance(data, dict) else None
    for part in parts if isinstance(parts, list) else [{}]:
        match part:
            case {"text": str(text)} if part.get("markup") is None:
                yield text, None
            case {"markup": str(markup)} if isinstance(part.get("interpretAs") or "", str):
                yield markup, part.get("interpretAs") or ""
            case _:
                raise DanceError("'data' needs an 'annotation' list of 'text' or 'markup' objects")
