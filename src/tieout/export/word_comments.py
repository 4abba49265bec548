"""A Word draft with a comment on each claim that is wrong or unsupported. Its text does not change."""

import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import accumulate, count
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.errors import InputError
from tieout.core.verdict import Claim
from tieout.export.alignment import aligned
from tieout.export.files import printable
from tieout.export.remarks import request, sources_of
from tieout.export.word_package import WordPackage

AUTHOR = "tieout"
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr")
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class _Piece(NamedTuple):
    text: str
    element: Element | None = None  # None where it only parts two words
    note: str = ""  # the kind of note that it is in; its element is then the note's mark


def commented(content: bytes, text: str, claims: Sequence[Claim]) -> bytes:
    """`text` is what was read from the file and checked."""
    if all(claim.status == "supported" for claim in claims):
        return content
    try:
        package = WordPackage(content)
        _Commenter(package).comment(text, claims)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError) as error:
        raise InputError("The draft is too damaged to take comments: open it and save it again as DOCX.") from error
    return package.saved()


class _Commenter:
    def __init__(self, package: WordPackage) -> None:
        self._w = f"{{{etree.QName(package.document).namespace}}}"
        notes = {kind: part for kind in _NOTES if (part := package.part(f"{kind}s")) is not None}
        comments = package.part("comments")
        self._comments = package.new_part("comments") if comments is None else comments
        # Comments, bookmarks and tracked changes are numbered in one series.
        roots = (package.document, *notes.values(), self._comments)
        used = (each.get(f"{self._w}id", "") for root in roots for each in root.iter("*"))
        self._ids = map(str, count(1 + max((int(each) for each in used if each.isdecimal()), default=0)))
        self._notes = {
            (f"{self._w}{kind}Reference", note.get(f"{self._w}id")): (kind, note)
            for kind, part in notes.items()
            for note in part
        }
        blocks = package.document.iterfind(f"{self._w}body/*")
        self._pieces = [piece for block in blocks for piece in self._with_notes(block) if piece.text]
        self._starts = list(accumulate((len(piece.text) for piece in self._pieces), initial=0))

    def comment(self, text: str, claims: Sequence[Claim]) -> None:
        """A claim that cannot be found has its comment, which quotes it, on the first character."""
        shown = "".join(piece.text for piece in self._pieces)
        first = len(shown) - len(shown.lstrip())
        edges = []
        for claim, span in zip(claims, aligned(((c.start, c.end) for c in claims), text, shown), strict=True):
            if claim.status != "supported":
                start, end = span or (first, first + 1)
                start, end = end - len(shown[start:end].lstrip()), start + len(shown[start:end].rstrip())
                opening, closing = self._at(start), self._at(end - 1)
                if closing[0].note != opening[0].note:  # a comment cannot end before it starts
                    end, closing = start + 1, opening
                number = self._write(claim, opening[0].note)
                edges += [(start, True, number, *opening), (end, False, number, closing[0], closing[1] + 1)]
        # A cut leaves the offsets before it as they were.
        for _, is_start, number, piece, offset in sorted(edges, key=lambda edge: edge[:3], reverse=True):
            assert piece.element is not None, "a span starts and ends on a printed character"
            marks = [self._new("commentRangeStart" if is_start else "commentRangeEnd", id=number)]
            marks += [] if is_start else [self._new("r", self._new("commentReference", id=number))]
            self._insert(marks, piece.element, int(not is_start) if piece.note else offset, is_start)

    def _at(self, offset: int) -> tuple[_Piece, int]:
        index = bisect_right(self._starts, offset) - 1
        return self._pieces[index], offset - self._starts[index]

    def _with_notes(self, block: Element) -> Iterator[_Piece]:
        """A note's comments go on its mark. LibreOffice 7 will not open a file that has one inside a note."""
        yield from self._pieces_of(block)
        for mark in block.iter(*(f"{self._w}{kind}Reference" for kind in _NOTES)):
            if found := self._notes.pop((mark.tag, mark.get(f"{self._w}id")), None):
                kind, note = found
                yield from (_Piece(piece.text, mark, kind) for piece in self._pieces_of(note))

    def _pieces_of(self, element: Element, is_in_run: bool = False) -> Iterator[_Piece]:
        """The text as it reads with every tracked change accepted."""
        name = etree.QName(element).localname
        if name in _UNSEEN or self._is_hidden(element):
            return
        if is_in_run and (name == "t" or name in _SIGNS):
            yield _Piece(_SIGNS.get(name) or element.text or "", element)
        is_raised = element.find(f"{self._w}rPr/{self._w}vertAlign[@{self._w}val='superscript']") is not None
        gap = _Piece(" " if name == "p" or is_raised else "")
        yield gap
        for child in element.iterchildren("*"):
            yield from self._pieces_of(child, element.tag == f"{self._w}r")
        yield gap

    def _is_hidden(self, run: Element) -> bool:
        vanish = run.find(f"{self._w}rPr/{self._w}vanish")
        return vanish is not None and vanish.get(f"{self._w}val") not in ("0", "false", "off")

    def _write(self, claim: Claim, note: str) -> str:
        asked = f"In this {note}: {request(claim)}" if note else request(claim)
        lines = [asked, claim.note, *(f"Source: {each}" for each in sources_of(claim))]
        paragraphs = [self._new("p", self._new("r", self._text(printable(line)))) for line in lines if line]
        paragraphs[0].insert(0, self._new("r", self._new("annotationRef")))
        number, now = next(self._ids), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._comments.append(self._new("comment", *paragraphs, id=number, author=AUTHOR, date=now, initials="t"))
        return number

    def _insert(self, marks: Sequence[Element], element: Element, offset: int, is_start: bool) -> None:
        """Word takes no comment inside a text box, so that goes around the box."""
        run, *outer = element.iterancestors(f"{self._w}r")
        is_text = element.tag == f"{self._w}t"
        is_at_head = offset == 0 and all(each.tag == f"{self._w}rPr" for each in element.itersiblings(preceding=True))
        is_at_tail = offset == (len(element.text or "") if is_text else 1) and element.getnext() is None
        if not (outer or is_at_head or is_at_tail):
            self._split(run, element, offset)
        if is_start and (outer or is_at_head):
            (outer or [run])[-1].addprevious(marks[0])
        else:
            for mark in reversed(marks):
                (outer or [run])[-1].addnext(mark)

    def _split(self, run: Element, element: Element, offset: int) -> None:
        """What follows the offset moves to a new run of the same format."""
        rest = self._new("r", *map(deepcopy, run.findall(f"{self._w}rPr")))
        for change in rest.iterfind(f".//*[@{self._w}id]"):
            change.set(f"{self._w}id", next(self._ids))
        following, text = list(element.itersiblings()), element.text or ""
        if offset == 0:
            rest.append(element)
        elif text[offset:]:
            rest.append(self._text(text[offset:]))
            element.text = text[:offset]
            element.set(_SPACE, "preserve")
        rest.extend(following)
        run.addnext(rest)

    def _text(self, text: str) -> Element:
        element = etree.Element(f"{self._w}t", {_SPACE: "preserve"})
        element.text = text
        return element

    def _new(self, name: str, *children: Element, **settings: str) -> Element:
        element = etree.Element(f"{self._w}{name}", {f"{self._w}{key}": value for key, value in settings.items()})
        element.extend(children)
        return element
