"""Reading the documents of one file: plain text, HTML, WikiExtractor's blocks, or JSON Lines."""

import html
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from dance_plugins.errors import DanceError, input_error
from dance_plugins.text.html import html_paragraphs
from dance_plugins.text.normal_form import SURROGATE
from dance_plugins.text.wrapping import read_paragraphs

# A record must be held whole, unlike plain text, whose lines are read in pieces.
MAX_RECORD_CHARACTERS = 20_000_000
_PIECE_CHARACTERS = 1 << 16

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_HTML_START = re.compile(r"\s*<(?:!doctype html|html|head|body|p)[\s>]", re.I)
_ARTICLE_ID = re.compile(r'\s*<doc id="([^"]*)"')
# Switches such as __NOTOC__, and the tags that WikiExtractor's --links leaves around a link's text.
_WIKI_MARKUP = re.compile(r'__[A-Z_]{3,40}?__ ?|<a href="[^"<>]{0,2000}">|</a>')
# Python refuses to read a number of thousands of digits.
_ENDLESS_ENTITY = re.compile(r"&#\d{12,};?")
_ODD_SPACE = re.compile(r"[^\S ]")

FaultHandler = Callable[[DanceError], None]


class Paragraph(NamedTuple):
    source: str
    text: str
    # WikiExtractor drops templates, so in its text a doubled space shows where words were lost.
    extracted: bool = False


def read_documents(
    file: IO[str], path: Path, name: str, on_fault: FaultHandler
) -> Iterator[Paragraph]:
    """Stream the paragraphs of `file`, whose format is known by its content.

    Their source is `name`, and then `#` and an id if the file holds many documents. A bad record
    goes to `on_fault`; a fault that stops the reading is raised.
    """
    pieces = iter(partial(file.readline, _PIECE_CHARACTERS), "")
    first_line, first = 1, next(pieces, "")
    while first.isspace():
        first_line, first = first_line + first.count("\n"), next(pieces, "")
    pieces = chain([first], pieces)

    if first.lstrip().startswith("<mediawiki"):
        raise input_error(path, None, "this is a raw Wikipedia dump; run WikiExtractor on it first")
    suffixes = set(map(str.lower, path.suffixes[-2:]))
    if _article_start(first):
        yield from _read_articles(_whole_lines(pieces, path, first_line), path, name)
    elif _JSON_OBJECT.match(first) or _JSON_SUFFIXES & suffixes:
        if first.lstrip().startswith("[") or first.strip() == "{":
            cause = "this is JSON, not JSON Lines; put one object on each line, as `jq -c` does"
            raise input_error(path, first_line, cause)
        yield from _read_records(_whole_lines(pieces, path, first_line), path, name, on_fault)
    else:
        if _HTML_START.match(first) or _HTML_SUFFIXES & suffixes:
            pieces = chain.from_iterable((f"{text}\n", "\n") for text in html_paragraphs(pieces))
        yield from (Paragraph(name, text) for text in read_paragraphs(pieces))


def _article_start(line: str) -> tuple[str, str] | None:
    """The id and the title of the article that `line` opens."""
    start = _ARTICLE_ID.match(line)
    if start is None or not line.rstrip().endswith(">"):
        return None
    return start[1], line.partition(' title="')[2].rpartition('"')[0]


def _unescape(text: str) -> str:
    return html.unescape(_ENDLESS_ENTITY.sub("\ufffd", text))


def _whole_lines(pieces: Iterable[str], path: Path, number: int) -> Iterator[tuple[int, str]]:
    """Number the lines that are not blank, and join their pieces."""
    line = ""
    for piece in chain(pieces, ["\n"]):
        line += piece
        if len(line) > MAX_RECORD_CHARACTERS:
            cause = f"the line has over {MAX_RECORD_CHARACTERS:,} characters; put a record on each"
            raise input_error(path, number, cause)
        if line.endswith("\n"):
            # Files joined with `cat` keep their byte-order marks.
            if line := line.lstrip("\ufeff").strip():
                yield number, line
            number, line = number + 1, ""


def _read_articles(lines: Iterable[tuple[int, str]], path: Path, name: str) -> Iterator[Paragraph]:
    source, title, opened_at = name, "", None
    for number, line in lines:
        if start := _article_start(line):
            source, title, opened_at = f"{name}#{start[0]}", start[1], number
        elif line == "</doc>":
            source, opened_at = name, None
        else:
            yield from _article_paragraphs(source, title, [line])
    if opened_at is not None:
        raise input_error(path, opened_at, "this article has no </doc>; the file is cut short")


def _article_paragraphs(source: str, title: str, lines: Iterable[str]) -> Iterator[Paragraph]:
    title = _unescape(title)
    for line in lines:
        text = _ODD_SPACE.sub(" ", _WIKI_MARKUP.sub("", _unescape(line))).strip()
        if text and text != title:
            yield Paragraph(source, text, extracted=True)


def _read_records(
    lines: Iterable[tuple[int, str]], path: Path, name: str, on_fault: FaultHandler
) -> Iterator[Paragraph]:
    for number, line in lines:
        try:
            record = _parse_record(line)
        except ValueError as error:
            on_fault(input_error(path, number, str(error)))
            continue
        identifier = record.get("id")
        source = f"{name}#{f'line-{number}' if identifier in (None, '') else identifier}"
        text = io.StringIO(record["text"], newline=None)
        if record.keys() >= {"id", "url", "title"}:
            yield from _article_paragraphs(source, str(record["title"]), text)
        else:
            yield from (Paragraph(source, paragraph) for paragraph in read_paragraphs(text))


def _parse_record(line: str) -> dict:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise ValueError(f"not valid JSON ({cause}); each line must be one object") from error
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('each line must be an object with a string in "text"')
    if SURROGATE.search(f"{record['text']}{record.get('id')}"):
        raise ValueError("the record holds half of a Unicode surrogate pair")
    return record
