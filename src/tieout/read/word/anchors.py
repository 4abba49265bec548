"""Where each cell and run of text stands in a Word file, kept in bookmarks while the file is converted.

An anchor counts the paragraphs, tables, rows, cells and raised runs before it: `e7` opens the seventh, and `e7t`
follows it. Facts' ids are made from anchors, so this count must never change.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Place
from tieout.read.html.passage import marks_in
from tieout.read.shifts import shifts_of
from tieout.read.word.markup import W, name_of, setting

_UNCOUNTED = ("del", "moveFrom", "Fallback", "pPr")
_BLOCKS = ("p", "tc", "tr", "tbl")
SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


@dataclass(slots=True)
class Mark:
    """A cell, or a paragraph's text up to its end or to a text box."""

    anchor: str = ""
    table: str = ""  # the anchor of a cell's table
    pieces: list[tuple[str, str]] = field(default_factory=list)  # as `shifts_of` takes them

    @property
    def place(self) -> Place:
        is_shifted = any(was != text for was, text in self.pieces)
        return Place(self.anchor, shifts=shifts_of(self.pieces) if is_shifted else ())


def bookmarked(root: Element, prefix: str, is_hidden: Callable[[Element], bool]) -> dict[str, Mark]:
    """Put bookmarks into one part of the file, and give the mark of each by its name."""
    marks: list[tuple[Element, Mark]] = []
    opened: list[str] = []  # the anchors of the counted elements that the walk is in
    cells: list[Mark] = []
    count, here, line = 1, "", None
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = name_of(element)
        if name in _UNCOUNTED:
            if event == "start":
                walk.skip_subtree()
        elif name in _BLOCKS or (name == "r" and _is_raised(element)):
            if event == "start":
                count += 1
                opened.append(here := f"{prefix}e{count}")
            else:
                here = f"{opened.pop()}t"
            if name != "r":
                line = None
                for cell in cells[-1:]:
                    cell.pieces.append((" ", " "))
            if name == "tc" and event == "start":
                cells.append(Mark(here, table=opened[max(len(opened) - 3, 0)]))
                marks.append((element, cells[-1]))
            elif name == "tc":
                cells.pop()
        elif event == "start" and (name in SIGNS or name in ("t", "sym")):
            if line is None:
                marks.append((element, line := Mark()))
            text = SIGNS.get(name) or element.text or ""
            if text.strip() and not line.anchor:
                line.anchor = here
            for mark in (line, *cells[-1:]):
                mark.pieces.append(_piece(element, text, is_hidden))
    for number, (element, mark) in enumerate(marks):
        bookmark = etree.Element(f"{W}bookmarkStart", {f"{W}name": f"{prefix}b{number}"})
        if mark.table:
            element.insert(0, bookmark)
        else:
            element.addprevious(bookmark)
    return {f"{prefix}b{number}": mark for number, (_, mark) in enumerate(marks)}


def _is_raised(run: Element) -> bool:
    return setting(run, "rPr", "vertAlign") == "superscript"


def _piece(element: Element, text: str, is_hidden: Callable[[Element], bool]) -> tuple[str, str]:
    run = next(element.iterancestors())
    if _is_raised(run) and marks_in(text.strip()):
        return "", ""  # a footnote's mark is kept apart from the text
    return text, "" if is_hidden(run) else "?" if name_of(element) == "sym" else text
