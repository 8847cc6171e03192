"""Essays in files: plain text, Markdown and Word's .docx."""

import re
from pathlib import Path

from dance_plugins.errors import DanceError, input_error
from dance_plugins.storage.reading import decode
from dance_plugins.text.document import Document
from dance_plugins.text.essay import Essay
from dance_plugins.text.markdown import read_markdown
from dance_plugins.text.plain import read_plain
from dance_plugins.text.word import read_word

MARKDOWN_SUFFIXES = (".md", ".markdown")
ESSAY_SUFFIXES = (".txt", ".text", ".docx", *MARKDOWN_SUFFIXES)
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "RTF", b"\xd0\xcf\x11\xe0": "a .doc or locked file"}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def essays_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The essays in and under a folder, and the other files. Hidden ones are neither."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )
    others = [path for path in files if path.suffix.lower() not in ESSAY_SUFFIXES]
    return [path for path in files if path.suffix.lower() in ESSAY_SUFFIXES], others


def read_essay(path: Path) -> Essay:
    try:
        return parse_essay(path.read_bytes(), str(path))
    except OSError as error:
        raise input_error(path, None, f"cannot be read ({error.strerror})") from None


def parse_essay(content: bytes, name: str) -> Essay:
    document = read_document(content, name)
    try:
        return Essay(document)
    except DanceError as error:
        raise input_error(name, None, str(error)) from None


def read_document(content: bytes, name: str) -> Document:
    """A .docx is known by its content, and Markdown by the file's name."""
    text = None if content.startswith(b"PK\x03\x04") else _decode(content, name)
    try:
        if text is None:
            return read_word(content)
        return read_markdown(text) if name.lower().endswith(MARKDOWN_SUFFIXES) else read_plain(text)
    except DanceError as error:
        raise input_error(name, None, str(error)) from None


def _decode(content: bytes, name: str) -> str:
    for magic, kind in _OTHER_FORMATS.items():
        if content.startswith(magic):
            raise input_error(name, None, f"this is {kind}; save it as .docx or as plain text")
    text = decode(content, name)
    if len(_CONTROL.findall(text)) > max(2, len(text) // 100):
        raise input_error(name, None, "this is not a text file; save it as UTF-8 text")
    return text
