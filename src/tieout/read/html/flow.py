"""Walk an HTML tree in reading order, and collect its paragraphs, tables and figures."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Place
from tieout.read import limits
from tieout.read.html.figures import figure_of
from tieout.read.html.grid import Piece, Slot, pieces_of_table
from tieout.read.html.passage import Run, passage_of
from tieout.read.html.style import Layout, Style, Stylesheet
from tieout.read.html.xbrl import Instance
from tieout.read.outline import Draft
from tieout.read.text.reader import text_drafts

_WRAPS = re.compile(r"(?:\b(?:of|and|in|to|the|for|on)|[,&–—-])\s*$", re.I)
_SPAN = re.compile(r"\s*(\d{1,9})")


class Walker:
    """What is shared by every flow of text in one document: its styles, its tags and the page that is reached."""

    def __init__(self, root: Element, instance: Instance, prefix: str, page: int) -> None:
        self.instance = instance
        self.styles = Stylesheet(root)
        self.page = page
        self._page_is_blank = True
        self.prefix = prefix
        self.positions = {element: position for position, element in enumerate(root.iter())}
        self._table_depth = 0

    def place(self, element: Element, suffix: str = "") -> Place:
        self._page_is_blank = False
        return Place(f"{self.prefix}e{self.positions[element]}{suffix}", self.page)

    def turn_page(self) -> None:
        """A break after one element and before the next is a single break."""
        if not self._page_is_blank:
            self.page += 1
            self._page_is_blank = True
            limits.require_within(self.page, limits.MAX_PAGES, "pages")

    def preformatted(self, element: Element) -> list[Draft]:
        drafts = text_drafts("".join(map(str, element.itertext())), self.place(element).anchor, self.page)
        self.page = max((draft.block.place.page or self.page for draft in drafts), default=self.page)
        return drafts

    def table(self, table: Element, style: Style) -> list[Piece]:
        self._table_depth += 1
        limits.require_within(self._table_depth, limits.MAX_TABLE_DEPTH, "tables inside one another")
        place = self.place(table)
        style = style._replace(margin=0, first_line=0, centered=False)
        outside: list[Piece] = []
        rows: list[list[Slot]] = []
        covered: dict[int, tuple[int, int]] = {}  # a rowspan's left column -> its right column and its last row
        for element, inherited in self._parts(table, style):
            layout = self.styles.layout(element, inherited)
            if layout.hidden:
                continue
            if layout.break_before:
                self.turn_page()
            if element.tag == "tr":
                rows.append(self._slots(element, layout.style, len(rows), covered))
            elif element.tag == "table":
                outside += self.table(element, layout.style)
            else:
                outside += Flow(self).read(element, layout.style)
            if layout.break_after:
                self.turn_page()
        self._table_depth -= 1
        return [*outside, *pieces_of_table(rows, place)]

    def _parts(self, parent: Element, style: Style) -> Iterator[tuple[Element, Style]]:
        """The rows or cells of a table or row, through whatever wraps them, and any stray content between."""
        pending = [(child, style) for child in reversed(parent)]
        while pending:
            element, inherited = pending.pop()
            if element.tag in ("tr", "td", "th", "table") or next(element.iter("tr", "td", "th"), None) is None:
                yield element, inherited
            elif not (layout := self.styles.layout(element, inherited)).hidden:
                pending += [(child, layout.style) for child in reversed(element)]

    def _slots(self, row: Element, style: Style, number: int, covered: dict[int, tuple[int, int]]) -> list[Slot]:
        slots, left = [], 0
        for cell, inherited in self._parts(row, style):
            is_filled = len(cell) or cell.text
            # Most cells are empty spacers, whose style only matters if it hides them.
            layout = self.styles.layout(cell, inherited) if is_filled or "none" in cell.get("style", "") else None
            if layout and layout.hidden:
                continue
            while left in covered and covered[left][1] >= number:
                left = covered[left][0]
            right = left + _span(cell.get("colspan"))
            if (height := _span(cell.get("rowspan"))) > 1:
                covered[left] = (right, number + height - 1)
            if layout and is_filled and (pieces := Flow(self).read(cell, layout.style)):
                limits.require_within(left, 2 * limits.MAX_COLUMNS, "columns in a table")
                slots.append(Slot(left, right, self.place(cell), pieces))
            left = right
        return slots


class Flow:
    """The content of the body, or of one cell."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._pieces: list[Piece] = []
        self._runs: list[Run] = []
        self._place: Place | None = None
        self._facts: tuple[Element, ...] = ()
        self._after_line_break = False
        self._is_bold = False  # of all the text since the last flush

    def read(self, root: Element, style: Style) -> list[Piece]:
        open_elements: list[Layout] = []
        walk, layout_of = etree.iterwalk(root, events=("start", "end")), self._walker.styles.layout
        for event, element in walk:
            if event == "end":
                self._close(open_elements.pop())
                if open_elements and element.tail:
                    self._add(element.tail, open_elements[-1].style, element, "t")
                continue
            layout = layout_of(element, open_elements[-1].style) if open_elements else Layout(style, block=True)
            open_elements.append(layout)
            limits.require_within(len(open_elements), limits.MAX_DEPTH, "elements inside one another")
            if layout.hidden or not self._open(element, layout):
                walk.skip_subtree()
        return self._pieces

    def _open(self, element: Element, layout: Layout) -> bool:
        """Take in the start of an element, and say whether its children are still to be read."""
        tag = element.tag
        if layout.block or layout.break_before or tag == "table":
            self._flush()
        if layout.break_before:
            self._walker.turn_page()
        if tag == "table":
            self._pieces += self._walker.table(element, layout.style)
            return False
        if tag == "pre":
            self._pieces += self._walker.preformatted(element)
            return False
        if tag in ("img", "svg"):
            if figure := figure_of(element, self._walker.place(element)):
                self._flush()
                self._pieces.append(figure)
            return False
        if tag == "br":
            self._break_line(layout.style)
        elif tag == "ix:nonfraction":
            self._facts += (element,)
        elif layout.spaced:
            self._runs.append(Run(" ", layout.style))
        if element.text:
            self._add(element.text, layout.style, element, "")
        elif tag == "ix:nonfraction" and not len(element):
            self._facts = self._facts[:-1]
        return True

    def _close(self, layout: Layout) -> None:
        if layout.hidden:
            return
        if layout.block or layout.break_after:
            self._flush()
        if layout.break_after:
            self._walker.turn_page()

    def _add(self, text: str, style: Style, element: Element, suffix: str) -> None:
        if text.isspace():
            self._runs.append(Run(text, style))
            return
        self._is_bold = style.bold and (self._is_bold or not self._place)
        self._place = self._place or self._walker.place(element, suffix)
        self._runs.append(Run(text, style, self._facts))
        self._facts = ()
        self._after_line_break = False

    def _break_line(self, style: Style) -> None:
        """A line break is a space, except after a blank line or a finished line of bold type."""
        is_title = self._is_bold and not _WRAPS.search(self._runs[-1].text[-20:])
        if self._after_line_break or is_title:
            self._flush()
        else:
            self._runs.append(Run(" ", style))
            self._after_line_break = True

    def _flush(self) -> None:
        if not self._runs:
            return
        if self._place and (passage := passage_of(self._runs, self._place, self._walker.instance)):
            self._pieces.append(passage)
        self._runs, self._place = [], None
        self._after_line_break = self._is_bold = False


@lru_cache(maxsize=64)
def _span(attribute: str | None) -> int:
    match = _SPAN.match(attribute) if attribute else None
    return min(max(int(match[1]), 1), limits.MAX_COLUMNS) if match else 1
