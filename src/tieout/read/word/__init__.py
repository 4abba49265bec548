"""Word documents as they read with every tracked change accepted, by way of mammoth's HTML."""

import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace

import mammoth
from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Document, Place
from tieout.core.errors import InputError
from tieout.read.html import parse
from tieout.read.html.flow import Flow, Walker
from tieout.read.html.passage import Passage
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Instance
from tieout.read.outline import outline
from tieout.read.word.anchors import Mark
from tieout.read.word.package import simplified

_HEADINGS = "\n".join(f"p.h{level} => h{level}:fresh" for level in range(1, 7))
# mammoth has no error of its own for a damaged part.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, OSError, RuntimeError),
    *(AttributeError, LookupError, TypeError, ValueError),
)


def read_word(content: bytes) -> Document:
    try:
        file, marks = simplified(content)
        markup = mammoth.convert_to_html(file, style_map=_HEADINGS, include_default_style_map=False).value
    except _DAMAGE as error:
        raise InputError("The file is not a readable Word document: open it and save it again as DOCX.") from error
    root = parse(f"<html><body>{markup}</body></html>")
    _set_notes_in_place(root[0])
    pieces = Flow(_Walker(root, marks)).read(root, Style())
    return Document(outline([piece.draft() if isinstance(piece, Passage) else piece for piece in pieces]))


def _set_notes_in_place(body: Element) -> None:
    """Each follows the paragraph or table that refers to it, whose company and period it shares."""
    notes = {f"#{note.get('id')}": note for note in body.iterfind("ol/li")}
    for block in body.findall("*"):
        for link in reversed(block.findall(".//sup/a[@href]")):
            number = (link.text or "").strip("[]")
            link.text = number[-2:]  # a longer mark would be taken for text
            if (note := notes.pop(link.get("href", ""), None)) is not None:
                for back in note.findall(".//a[@href]"):
                    back.text = None
                for start in note.findall(".//a[@id]")[:1]:
                    start.tail = f"({link.text}) {start.tail or ''}"
                block.addnext(note)
    etree.strip_elements(body, "ol")


class _Walker(Walker):
    """It gives the places that the bookmarks hold, in place of positions in the HTML."""

    def __init__(self, root: Element, marks: Mapping[str, Mark]) -> None:
        super().__init__(root, Instance([]), "x", 1)
        self._places: dict[tuple[Element, str], Place] = {}
        line: Place | None = None
        for event, element in etree.iterwalk(root, events=("start", "end")):
            mark = marks.get(element.get("id", "")) if event == "start" else None
            if mark and mark.table:
                for holder, place in (("td", mark.place), ("table", Place(mark.table))):
                    self._places[next(element.iterancestors(holder), element), ""] = place
            elif mark:
                element.tag, line = "div", mark.place if mark.anchor else None
            elif element.tag not in ("a", "div", "sup", "sub"):
                line = None
            if line:
                self._places[element, "" if event == "start" else "t"] = line

    def place(self, element: Element, suffix: str = "") -> Place:
        return self._places.get((element, suffix)) or replace(super().place(element, suffix), page=None)
