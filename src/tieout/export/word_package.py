"""A Word file to edit. Parts that are not opened go back byte for byte."""

import io
import posixpath
import zipfile

from lxml import etree
from lxml.etree import _Element as Element

_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_TYPES = "http://schemas.openxmlformats.org/package/2006/content-types"
_MEDIA = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


class WordPackage:
    def __init__(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            self._members = {name: archive.read(name) for name in archive.namelist()}
        self._opened: dict[str, Element] = {}
        self._main, kind = self._related("", "officeDocument") or ("", "")
        self._family = kind.rpartition("/")[0]  # strict and transitional files name their relationships differently
        self.document = self._open(self._main)

    def part(self, kind: str) -> Element | None:
        """Such as the footnotes."""
        found = self._related(self._main, kind)
        return self._open(found[0]) if found else None

    def new_part(self, kind: str) -> Element:
        name = posixpath.join(posixpath.dirname(self._main), f"{kind}.xml")
        links = self._opened_or_new(_links_of(self._main), _RELATIONSHIPS, "Relationships")
        link = {"Id": f"tieout-{kind}", "Type": f"{self._family}/{kind}", "Target": f"{kind}.xml"}
        etree.SubElement(links, f"{{{_RELATIONSHIPS}}}Relationship", link)
        types = self._opened_or_new("[Content_Types].xml", _TYPES, "Types")
        if all(each.get("PartName") != f"/{name}" for each in types):
            etree.SubElement(types, f"{{{_TYPES}}}Override", PartName=f"/{name}", ContentType=_MEDIA.format(kind))
        return self._opened_or_new(name, etree.QName(self.document).namespace or "", kind, "w")

    def saved(self) -> bytes:
        edited = {
            name: etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
            for name, root in self._opened.items()
        }
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in (self._members | edited).items():
                archive.writestr(name, content)
        return file.getvalue()

    def _related(self, source: str, kind: str) -> tuple[str, str] | None:
        """The name of a part that another refers to, and the type of their relationship."""
        for link in _parsed(self._members.get(_links_of(source), b"<none/>")):
            path = posixpath.join("/", posixpath.dirname(source), link.get("Target", ""))
            name = posixpath.normpath(path).lstrip("/")
            if link.get("Type", "").endswith(f"/{kind}") and name in self._members:
                return name, link.get("Type", "")
        return None

    def _open(self, name: str) -> Element:
        if name not in self._opened:
            self._opened[name] = _parsed(self._members[name])
        return self._opened[name]

    def _opened_or_new(self, name: str, namespace: str, root: str, prefix: str = "") -> Element:
        declaration, tag = (f"xmlns:{prefix}", f"{prefix}:{root}") if prefix else ("xmlns", root)
        self._members.setdefault(name, f'<{tag} {declaration}="{namespace}"/>'.encode())
        return self._open(name)


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _parsed(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
