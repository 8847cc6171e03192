"""Writing a new version of a Word document's text into it as tracked changes."""

import re
from copy import deepcopy
from typing import Any

from lxml import etree

from dance_plugins.errors import DanceError
from dance_plugins.text.differences import Difference, differences
from dance_plugins.text.word import Piece, WordReader, read_word
from dance_plugins.text.word_comments import signature
from dance_plugins.text.word_package import WordPackage
from dance_plugins.text.word_runs import KEEP_SPACES, SplitRuns, empty_copy, own_run
from dance_plugins.text.zip_package import name_of

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class UntrackableError(DanceError):
    """Raised for a change in an equation or an embedded document, which has no runs to mark."""

    def __init__(self) -> None:
        super().__init__("a change cannot be written into this Word document")


def track_changes(content: bytes, revised: str) -> bytes:
    """Return a document whose text is `revised` once its tracked changes are accepted.

    Characters that are invalid in XML become U+FFFD, and the last paragraph is always terminated.
    """
    package = WordPackage(content)
    reader, revised = WordReader(package), _NOT_IN_XML.sub("\ufffd", revised).removesuffix("\n")
    if not (changes := list(differences("".join(reader.parts).removesuffix("\n"), revised))):
        return content
    tracker = _Tracker(package, reader, changes)
    for change in changes:
        tracker.apply(change)
    if read_word(tracked := package.to_bytes()).text.removesuffix("\n") != revised:
        raise UntrackableError
    return tracked


class _Tracker:
    def __init__(self, package: WordPackage, reader: WordReader, changes: list[Difference]) -> None:
        self._package, self._w, self._ids = package, package.w, package.free_ids()
        self._paragraph_ends = reader.paragraph_ends
        self._runs = SplitRuns(reader.pieces, (edge for change in changes for edge in change[:2]))
        for part in {package.main, *(piece.part for piece in reader.pieces)}:
            package.mark_changed(part)

    def apply(self, change: Difference) -> None:
        start, end, text = change
        if text:
            self._insert(end, text)
        for piece in self._runs.covering(start, end) if end > start else ():
            run = self._run_of(piece)
            run.addprevious(deletion := self._mark("del"))
            deletion.append(run)
            if name_of(piece.element) == "t":
                piece.element.tag = self._w("delText")
        for paragraph in (self._paragraph_ends.get(offset) for offset in range(start, end)):
            if paragraph is not None:
                self._mark_paragraph(paragraph, "del")

    def _insert(self, offset: int, text: str) -> None:
        """Insert `text` with the formatting of the preceding text, or else the following text."""
        before, after = (self._runs.covering(at, at + 1) for at in (offset - 1, offset))
        insertion = self._mark("ins")
        if before or after:
            model = self._run_of((before or after)[0])
            anchor = self._outside_insertions(model)
            (anchor.addnext if before else anchor.addprevious)(insertion)
        elif (paragraph := self._paragraph_ends.get(offset)) is not None:
            model = paragraph.makeelement(self._w("r"))
            paragraph.append(insertion)
        else:
            raise UntrackableError
        for part in filter(None, re.split(r"([\t\n])", text)):
            if part == "\n" and name_of(insertion.getparent()) == "p":
                insertion.addnext(following := self._mark("ins"))
                self._break_paragraph_before(insertion := following)
                continue
            insertion.append(run := empty_copy(model))
            for earlier_change in list(run.iter(self._w("rPrChange"))):
                earlier_change.getparent().remove(earlier_change)
            if part in "\t\n":
                etree.SubElement(run, self._w("tab" if part == "\t" else "br"))
            else:
                etree.SubElement(run, self._w("t"), KEEP_SPACES).text = part

    def _run_of(self, piece: Piece) -> Any:
        if name_of(piece.element) == "altChunk":
            raise UntrackableError
        return own_run(piece.element)

    def _outside_insertions(self, run: Any) -> Any:
        """Return the element next to which a new insertion can be placed.

        Tracked insertions cannot nest, so an existing insertion is split to isolate `run`.
        """
        element = run.getparent() if name_of(run.getparent()) == "del" else run
        if name_of(wrapper := element.getparent()) not in ("ins", "moveTo"):
            return element
        earlier = list(element.itersiblings(preceding=True))[::-1]
        for others, place in (
            (earlier, wrapper.addprevious),
            ([*element.itersiblings()], wrapper.addnext),
        ):
            if others:
                place(copy := wrapper.makeelement(wrapper.tag, wrapper.attrib))
                copy.set(self._w("id"), next(self._ids))
                copy.extend(others)
        return wrapper

    def _break_paragraph_before(self, element: Any) -> None:
        """Move everything before `element` into a new paragraph, tracked as an insertion."""
        paragraph = element.getparent()
        paragraph.addprevious(new := paragraph.makeelement(self._w("p")))
        for earlier in list(element.itersiblings(preceding=True))[::-1]:
            new.append(deepcopy(earlier) if name_of(earlier) == "pPr" else earlier)
        for properties in new.iterchildren(self._w("pPr")):
            unwanted = map(self._w, ("sectPr", "pPrChange", "rPrChange", "ins", "del"))
            etree.strip_elements(properties, *unwanted)
        self._mark_paragraph(new, "ins")

    def _mark_paragraph(self, paragraph: Any, kind: str) -> None:
        w = self._w
        if (properties := paragraph.find(w("pPr"))) is None:
            paragraph.insert(0, properties := paragraph.makeelement(w("pPr")))
        if (mark := properties.find(w("rPr"))) is None:
            later = list(properties.iterchildren(w("sectPr"), w("pPrChange")))
            properties.insert(len(properties) - len(later), mark := paragraph.makeelement(w("rPr")))
        mark.insert(len(mark.findall(w("ins"))), self._mark(kind))

    def _mark(self, kind: str) -> Any:
        attributes = {self._w("id"): next(self._ids)} | signature(self._package)
        return self._package.part(self._package.main).makeelement(self._w(kind), attributes)
