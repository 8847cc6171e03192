"""Adding comments to a Word document, and changing nothing else."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lxml import etree

from dance_plugins.errors import printable
from dance_plugins.text.word import Piece, WordReader, name_of
from dance_plugins.text.word_package import WordPackage

AUTHOR = "DAnCE"
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class Comment(NamedTuple):
    """On the characters from `start` up to `end`, of which there must be one."""

    start: int
    end: int
    paragraphs: Sequence[str]


def add_comments(content: bytes, comments: Sequence[Comment]) -> bytes:
    package = WordPackage(content)
    if not comments:
        return content
    pieces, w = WordReader(package).pieces, package.w
    part = package.part_to_change("comments")
    taken = [value for each in part if (value := each.get(w("id"), "")).isdecimal()]
    first_id = max(map(int, taken), default=-1) + 1
    pieces = _cut(pieces, sorted({edge for comment in comments for edge in comment[:2]}))
    starts, ends = [piece.start for piece in pieces], [piece.end for piece in pieces]
    for number, comment in enumerate(comments, first_id):
        identity = {w("id"): str(number)}
        covered = pieces[bisect_right(ends, comment.start) : bisect_left(starts, comment.end)]
        package.mark_changed(covered[0].part)
        first, last = _run_for(covered[0]), _run_for(covered[-1])
        first.addprevious(first.makeelement(w("commentRangeStart"), identity))
        reference = last.makeelement(w("r"))
        etree.SubElement(reference, w("commentReference"), identity)
        last.addnext(reference)
        last.addnext(last.makeelement(w("commentRangeEnd"), identity))
        _write(etree.SubElement(part, w("comment"), identity), comment.paragraphs, package)
    return package.to_bytes()


def _write(comment: Any, paragraphs: Sequence[str], package: WordPackage) -> None:
    w, now = package.w, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    comment.attrib.update({w("author"): AUTHOR, w("initials"): "D", w("date"): now})
    for text in paragraphs:
        run = etree.SubElement(etree.SubElement(comment, w("p")), w("r"))
        etree.SubElement(run, w("t"), _KEEP_SPACES).text = printable(" ".join(text.split()))


def _run_for(piece: Piece) -> Any:
    """Word has no comments inside a text box, so they go on the run that holds the box."""
    return [run for run in piece.element.iterancestors() if name_of(run) == "r"][-1]


def _cut(pieces: Sequence[Piece], edges: Sequence[int]) -> list[Piece]:
    """Split runs, so that each of `edges` lies between two."""
    cut: list[Piece] = []
    for piece in pieces:
        for edge in edges[bisect_left(edges, piece.start) : bisect_left(edges, piece.end)]:
            if edge > piece.start:
                element, rest = piece.element, deepcopy(piece.element)
                element.text, rest.text = (
                    element.text[: edge - piece.start],
                    element.text[edge - piece.start :],
                )
                for half in (element, rest):
                    half.attrib.update(_KEEP_SPACES)
                element.addnext(rest)
                cut.append(piece._replace(end=edge))
                piece = piece._replace(start=edge, element=rest)
            _start_run_at(piece.element)
        cut.append(piece)
    return cut


def _start_run_at(element: Any) -> None:
    run = element.getparent()
    if all(name_of(earlier) == "rPr" for earlier in element.itersiblings(preceding=True)):
        return
    second = run.makeelement(run.tag, run.attrib)
    second.extend(deepcopy(child) for child in run if name_of(child) == "rPr")
    second.extend([element, *element.itersiblings()])
    run.addnext(second)
