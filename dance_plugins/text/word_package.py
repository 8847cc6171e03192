"""The parts of a .docx file, in the usual dialect or in Strict Open XML.

python-docx opens neither that dialect nor a file with a dangling relationship, and it would write
every part anew. Here the parts that are not changed keep their bytes.
"""

import io
import posixpath
import zipfile
import zlib
from typing import Any

from lxml import etree

from dance_plugins.errors import DanceError

MAX_UNPACKED_BYTES = 200_000_000
# A thesis of 300 pages has about a quarter of each.
MAX_PART_BYTES = 20_000_000
MAX_TAGS = 1_000_000
_DAMAGED = "this is not a .docx document, or it is damaged"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_CONTENT_TYPES = "[Content_Types].xml"
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OSError,
)


class WordPackage:
    def __init__(self, content: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except _ZIP_FAULTS as error:
            raise DanceError(_DAMAGED) from error
        if sum(member.file_size for member in self._zip.infolist()) > MAX_UNPACKED_BYTES:
            raise DanceError(f"the document unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}
        self._parts: dict[str, Any] = {}
        self._changed: dict[str, Any] = {}
        self.main = self.related("", "officeDocument") or ""
        root = self.part(self.main)
        if root is None or etree.QName(root).localname != "document":
            raise DanceError(_DAMAGED)
        self.namespace = etree.QName(root).namespace

    def w(self, name: str) -> str:
        """The full name of an element or an attribute of WordprocessingML."""
        return f"{{{self.namespace}}}{name}"

    def part(self, name: str | None) -> Any:
        """The root of an XML part, or None if there is no such part."""
        key = (name or "").lower()
        if key not in self._parts and (member := self._members.get(key)):
            if (
                member.file_size > MAX_PART_BYTES
                or (data := self._read(member)).count(b"<") > MAX_TAGS
            ):
                limits = f"{MAX_PART_BYTES // 10**6} MB or {MAX_TAGS:,} tags"
                raise DanceError(f"the document's {name} has over {limits}")
            try:
                self._parts[key] = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
            except etree.XMLSyntaxError as error:
                raise DanceError(_DAMAGED) from error
        return self._parts.get(key)

    def related(self, source: str, kind: str) -> str | None:
        """The name of the part of a `kind`, such as "styles", that the part `source` refers to."""
        for relationship in self._relationships(source):
            if relationship.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join(
                    "/", posixpath.dirname(source), relationship.get("Target", "")
                )
                return posixpath.normpath(path).lstrip("/")
        return None

    def part_to_change(self, kind: str) -> Any:
        """The main part's related part of a `kind`, which is made if there is none."""
        name = self.related(self.main, kind) or self._relate(kind)
        if self.part(name) is None:
            self._parts[name.lower()] = etree.Element(self.w(kind), nsmap={"w": self.namespace})
            types = self.mark_changed(_CONTENT_TYPES)
            if not any(entry.get("PartName") == f"/{name}" for entry in types):
                media = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
                tag = etree.QName(etree.QName(types).namespace, "Override")
                etree.SubElement(types, tag, PartName=f"/{name}", ContentType=media)
        return self.mark_changed(name)

    def mark_changed(self, name: str) -> Any:
        if (root := self.part(name)) is None:
            raise DanceError(_DAMAGED)
        member = self._members.get(name.lower())
        return self._changed.setdefault(member.filename if member else name, root)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as out:
            for name in dict.fromkeys([*self._zip.namelist(), *self._changed]):
                if name in self._changed:
                    options = {"encoding": "UTF-8", "xml_declaration": True, "standalone": True}
                    out.writestr(name, etree.tostring(self._changed[name].getroottree(), **options))
                else:
                    out.writestr(name, self._read(self._zip.getinfo(name)))
        return buffer.getvalue()

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _ZIP_FAULTS as error:
            raise DanceError(_DAMAGED) from error

    def _relationships(self, source: str) -> Any:
        root = self.part(_relationships_of(source))
        return [] if root is None else root.findall("*")

    def _relate(self, kind: str) -> str:
        (family,) = {
            entry.get("Type").rpartition("/")[0]
            for entry in self._relationships("")
            if entry.get("Type", "").endswith("/officeDocument")
        }
        name = _relationships_of(self.main)
        if self.part(name) is None:
            self._parts[name.lower()] = etree.Element(
                f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS}
            )
        attributes = {"Id": f"dance-{kind}", "Type": f"{family}/{kind}", "Target": f"{kind}.xml"}
        etree.SubElement(self.mark_changed(name), f"{{{_RELATIONSHIPS}}}Relationship", attributes)
        return posixpath.join(posixpath.dirname(self.main), f"{kind}.xml")


def _relationships_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")
