"""Essays in files: plain text, Markdown and Word's .docx."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph

from dance_plugins.errors import DanceError, input_error
from dance_plugins.storage.reading import decode_text
from dance_plugins.text.essay import Essay
from dance_plugins.text.paragraphs import Block, find_paragraphs

MARKDOWN_SUFFIXES = (".md", ".markdown")
ESSAY_SUFFIXES = (".txt", ".text", ".docx", *MARKDOWN_SUFFIXES)
_MAX_UNPACKED_BYTES = 500_000_000
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "RTF", b"\xd0\xcf\x11\xe0": "a .doc or locked file"}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_NOT_PROSE = re.compile(r"heading|title|quote|code|preformatted|caption|toc |bibliography", re.I)
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
# Text that was moved away or deleted, and the second copy that Word keeps of a text box.
_UNSEEN = {qn("w:moveFrom"), qn("w:del")}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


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
    """A .docx is known by its content, and Markdown by the file's name."""
    read = _read_docx if content.startswith(b"PK\x03\x04") else _read_text
    text, paragraphs = read(content, name)
    try:
        return Essay(text, paragraphs)
    except DanceError as error:
        raise input_error(name, None, str(error)) from None


def _read_text(content: bytes, name: str) -> tuple[str, list[Block]]:
    for magic, kind in _OTHER_FORMATS.items():
        if content.startswith(magic):
            raise input_error(name, None, f"this is {kind}; save it as .docx or as plain text")
    with decode_text(io.BytesIO(content), name, newline="") as file:
        text = file.read()
    if len(_CONTROL.findall(text)) > max(2, len(text) // 100):
        raise input_error(name, None, "this is not a text file; save it as UTF-8 text")
    return text, list(find_paragraphs(text, name.lower().endswith(MARKDOWN_SUFFIXES)))


def _read_docx(content: bytes, name: str) -> tuple[str, list[Block]]:
    """The text has one line for each paragraph of the body, tables included."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise input_error(name, None, "the document is too large to unpack")
        document = docx.Document(io.BytesIO(content))
    except DanceError:
        raise
    except Exception as error:  # The zip, the package and the XML each have errors of their own.
        raise input_error(name, None, "this is not a .docx document, or it is damaged") from error
    pieces, paragraphs, size = [], [], 0
    for element in filter(_is_seen, document.element.body.iter(qn("w:p"))):
        start, links = size, []
        for text, is_link in _pieces(element):
            pieces.append(text)
            links += [(size, size + len(text))] if is_link else []
            size += len(text)
        style = WordParagraph(element, document).style
        if not (style is not None and _NOT_PROSE.search(style.name or "")):
            paragraphs.append(Block(start, size, links))
        pieces.append("\n")
        size += 1
    return "".join(pieces), paragraphs


def _is_seen(element: Any) -> bool:
    return not any(a.tag in _UNSEEN or a.tag == _FALLBACK for a in element.iterancestors())


def _pieces(paragraph: Any) -> Iterator[tuple[str, bool]]:
    """Each stretch of a paragraph's own text, and whether it is a link or code."""
    for run in filter(_is_seen, paragraph.iter(qn("w:r"))):
        if next(run.iterancestors(qn("w:p"))) is paragraph:
            linked = next(run.iterancestors(qn("w:hyperlink")), None) is not None
            styled = re.search(r"code|verbatim|hyperlink", run.style or "", re.I) is not None
            for child in run:
                text = child.text if child.tag == qn("w:t") else _CHARACTERS.get(child.tag)
                yield re.sub(r"[\r\n]", " ", text or ""), linked or styled
