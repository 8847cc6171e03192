"""Adding comments to a Word document, and changing nothing else."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lxml import etree

from dance_plugins.errors import printable
from dance_plugins.text.word import Piece, WordReader
from dance_plugins.text.word_package import WordPackage
from dance_plugins.text.word_runs import KEEP_SPACES, SplitRuns
from dance_plugins.text.zip_package import name_of

AUTHOR = "DAnCE"


class Comment(NamedTuple):
    """A comment on the non-empty span from `start` up to `end`."""

    start: int
    end: int
    paragraphs: Sequence[str]


def add_comments(content: bytes, comments: Sequence[Comment]) -> bytes:
    """Return the document with `comments` added, skipping any that it already has."""
    package = WordPackage(content)
    reader = WordReader(package)
    if not (comments := _new_comments(package, reader, comments)):
        return content
    w, ids, anchors = package.w, package.free_ids(), _Anchors(package)
    part = package.part_to_change("comments")
    package.mark_changed(package.main)
    runs = SplitRuns(reader.pieces, (edge for comment in comments for edge in comment[:2]))
    for comment in comments:
        identity = {w("id"): next(ids)}
        covered = runs.covering(comment.start, comment.end)
        first, last = anchors.run_for(covered[0]), anchors.run_for(covered[-1])
        first.addprevious(first.makeelement(w("commentRangeStart"), identity))
        reference = last.makeelement(w("r"))
        etree.SubElement(reference, w("commentReference"), identity)
        last.addnext(reference)
        last.addnext(last.makeelement(w("commentRangeEnd"), identity))
        _write(etree.SubElement(part, w("comment"), identity), comment.paragraphs, package)
    return package.to_bytes()


def signature(package: WordPackage) -> dict[str, str]:
    """Return the author and date attributes for a comment or a tracked change."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {package.w("author"): AUTHOR, package.w("date"): now}


def _new_comments(
    package: WordPackage, reader: WordReader, comments: Sequence[Comment]
) -> list[Comment]:
    """Leave out each comment that an earlier run wrote, even if its text has been edited since."""
    part = package.part(package.related(package.main, "comments"))
    earlier = [c for c in (() if part is None else part) if c.get(package.w("author")) == AUTHOR]
    places = {reader.comment_starts.get(comment.get(package.w("id"))) for comment in earlier}
    texts = Counter("".join(comment.itertext("{*}t")) for comment in earlier)
    new = []
    for comment in sorted(comments, key=lambda comment: comment.start not in places):
        text = "".join(map(_one_line, comment.paragraphs))
        if comment.start in places or texts[text] > 0:
            texts[text] -= 1
        else:
            new.append(comment)
    return new


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _write(comment: Any, paragraphs: Sequence[str], package: WordPackage) -> None:
    w = package.w
    comment.attrib.update(signature(package) | {w("initials"): "D"})
    for text in paragraphs:
        run = etree.SubElement(etree.SubElement(comment, w("p")), w("r"))
        etree.SubElement(run, w("t"), KEEP_SPACES).text = _one_line(text)


class _Anchors:
    """Finds the run in the document body to which a comment is attached.

    The standard allows a comment range in a text box or a note, but Word ignores it there
    (MS-OI29500, section 2.1.315). Such a comment is therefore attached to the run that contains the
    box, or to the note's reference mark. An `altChunk` has no runs, so its comments are attached to
    a new empty paragraph before it.
    """

    def __init__(self, package: WordPackage) -> None:
        self._w, self._body = package.w, package.part(package.main)
        marks = self._body.iter(self._w("footnoteReference"), self._w("endnoteReference"))
        self._marks = {(name_of(mark), mark.get(self._w("id"))): mark for mark in marks}
        self._added: dict[Any, Any] = {}

    def run_for(self, piece: Piece) -> Any:
        element = piece.element
        for note in element.iterancestors(self._w("footnote"), self._w("endnote")):
            element = self._marks.get((f"{name_of(note)}Reference", note.get(self._w("id"))))
            if element is None:  # Nothing in the body refers to this note.
                element = next(self._body.iterfind("{*}body/*"))
        if runs := list(element.iterancestors(self._w("r"))):
            return runs[-1]
        if element not in self._added:
            element.addprevious(paragraph := element.makeelement(self._w("p")))
            self._added[element] = etree.SubElement(paragraph, self._w("r"))
        return self._added[element]
