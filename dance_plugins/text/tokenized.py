"""Reads pre-tokenized text as if it had its original spacing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dance_plugins.text.document import Document, Stretch

_SPLIT_OFF = re.compile(
    r"""[ ](?=(?:[,.;:!?%)\]”…]|\.\.\.|n['’]t|['’](?:s|re|ve|ll|d|m)|(?<=s[ ])['’])(?:\s|$))
    |(?<=[(\[$“‘])[ ]
    |(?<=\w)[ ](?=[-/][ ]\w)|(?<=\w[ ][-/])[ ](?=\w)""",
    re.VERBOSE,
)
_SPACED_MARK, _JOINED_MARK = re.compile(r" [,.](?:\s|$)"), re.compile(r"[^\W\d][,.](?:\s|$)")


def is_tokenized(text: str) -> bool:
    return len(_SPACED_MARK.findall(text)) > len(_JOINED_MARK.findall(text))


def with_tokens_joined(document: Document, assume: bool = False) -> Document:
    """Hide the spaces that a tokenizer added around punctuation, preserving all offsets.

    Unless `assume` is true, a document that does not look tokenized is returned unchanged.
    """
    if not (assume or is_tokenized(document.text)):
        return document
    blocks = [
        replace(
            block, hidden=[*block.hidden, *_added_spaces(document.text, block.start, block.end)]
        )
        for block in document.blocks
    ]
    return replace(document, blocks=blocks)


def _added_spaces(text: str, start: int, end: int) -> Iterator[Stretch]:
    yield from (space.span() for space in _SPLIT_OFF.finditer(text, start, end))
    is_open = False
    for quote in re.compile(r'(?<!\S)"(?!\S)').finditer(text, start, end):
        at = quote.start()
        # Opening and closing quotes alternate. In case one is missing, a quote after a colon always
        # opens, unless a comma or full stop follows, in which case it closes.
        is_open = (not is_open or text[at - 2 : at] == ": ") and text[at + 2 : at + 3] not in (
            ",",
            ".",
        )
        if start < at < end - 1 or is_open == (at == start):
            yield (at + 1, at + 2) if is_open else (at - 1, at)
