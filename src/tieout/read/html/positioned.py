"""Tables on a tagged page that has none, because it positions its words as the PDF that it was made from does.

Converters differ too much for the positions to be trusted, so the tags give the rows and columns.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Block, Place, Tag, member_words
from tieout.read.html.flow import Walker
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Context, text_of
from tieout.read.outline import Draft, is_statement_title
from tieout.read.xbrl.concepts import statement_title, without_counts, words_of
from tieout.read.xbrl.grids import Entry, Figure, grid_of

FEWEST_ROWS = 3
LONGEST_LABEL = 300
MOST_BETWEEN = 6  # lines of words between two rows of one table
MOST_ABOVE = 24  # lines from a table's title to its first row
_WORD = re.compile(r"[^\W\d_]{3}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_MINUS = re.compile(r"(?:\(\s*[$€£]?\s*|[\-−–][$€£]?)$")
_AFTER_LABEL = re.compile(r"(?:\s+(?:[A-Z]?\d{1,2}(?:[.,]\d{1,2})?[a-z]?,?|[(\-−–—$€£]+))+$|[(\-−–]$")
_POSITION = re.compile(r"e(\d+)t?$")


class _Piece(NamedTuple):
    """A run of text, or a tagged number."""

    box: int  # the position of the element that sets it on the page
    text: str
    position: int = 0
    tag: Tag | None = None


class _Mark(NamedTuple):
    position: int
    text: str
    tag: Tag


class _Line(NamedTuple):
    position: int
    words: str
    marks: list[_Mark]  # the figures after its last word


class _Row(NamedTuple):
    above: list[_Line]  # the lines of words since the last figure, the nearest last
    marks: list[_Mark]


def with_tagged_tables(drafts: list[Draft], root: Element, walker: Walker) -> list[Draft]:
    """The drafts, with tables in place of the lines that hold their figures."""
    in_tables = sum(len(cell.tags) for draft in drafts for row in draft.block.rows for cell in row)
    if sum(len(draft.block.tags) for draft in drafts) <= in_tables:
        return drafts
    pending = [rows for rows in _runs(_rows(map(_line, _pieces(root, walker)))) if _is_table(rows)]
    is_english = root.get("xml:lang", root.get("lang", "en")).lower().startswith("en")
    tables = [_Table(rows, is_english) for rows in reversed(pending)]
    kept: list[Draft] = []
    page = None
    for draft in drafts:
        position = int(found[1]) if (found := _POSITION.search(draft.block.place.anchor)) else None
        while tables and position is not None and position > tables[-1].last:
            kept += tables.pop().drafts(walker.prefix, page)
        page = draft.block.place.page
        if not tables or position is None or position < tables[-1].first or draft.block.kind in ("table", "figure"):
            kept.append(draft)
    return kept + [draft for table in reversed(tables) for draft in table.drafts(walker.prefix, page)]


def _pieces(root: Element, walker: Walker) -> list[list[_Piece]]:
    """Those of each line, which is a box of text, or several that follow one another at the same height."""
    lines: list[list[_Piece]] = []
    boxes: list[tuple[int, Style, tuple[str, ...]]] = [(0, Style(), ())]  # for each open element
    last_heights: tuple[str, ...] = ()

    def take(text: str | None, position: int = 0, tag: Tag | None = None) -> None:
        nonlocal last_heights
        box, _, heights = boxes[-1]
        is_new = not lines or lines[-1][-1].box != box
        if not text or (is_new and text.isspace()):
            return
        if is_new and not (heights and heights == last_heights):
            lines.append([])
        last_heights = heights
        lines[-1] += [_Piece(box, " ")] * is_new + [_Piece(box, text, position, tag)]

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            boxes.pop()
            take(element.tail)
            continue
        box, style, heights = boxes[-1]
        layout, position = walker.styles.layout(element, style), walker.positions[element]
        heights += (layout.height,) if layout.height else ()
        boxes.append((position if layout.block or layout.height else box, layout.style, heights))
        if layout.hidden or element.tag == "table":
            walk.skip_subtree()
        elif element.tag == "ix:nonfraction" and (tag := walker.instance.tag(element, 0)):
            take(text_of(element) or "-", position, tag)
            walk.skip_subtree()
        else:
            take(element.text)
    return lines


def _line(pieces: Sequence[_Piece]) -> _Line:
    """A label may end with figures of its own, as "less allowances of 12 and 11" does. Their periods come again."""
    start = max((at for at, piece in enumerate(pieces) if not piece.tag and _WORD.search(piece.text)), default=0)
    contexts = {at: (tag.period, tag.members) for at, (*_, tag) in enumerate(pieces) if tag and at >= start}
    latest = {context: at for at, context in contexts.items()}
    in_label = [at for at, context in contexts.items() if latest[context] != at and pieces[at].box == pieces[start].box]
    places = [at for at in contexts if at > max(in_label, default=-1)]
    words = " ".join("".join(piece.text for piece in pieces[: places[0] if places else None]).split())
    if len(words) > LONGEST_LABEL or pieces[-1].text.rstrip().endswith("."):
        return _Line(pieces[0].box, "".join(piece.text for piece in pieces), [])
    marks = []
    for at in places:
        _, text, position, tag = pieces[at]
        before = "".join(piece.text for piece in pieces[max(at - 4, 0) : at])
        if tag:
            marks.append(_Mark(position, f"-{text}" if tag.value and _MINUS.search(before[-8:]) else text, tag))
    return _Line(pieces[0].box, words, marks)


def _rows(lines: Iterable[_Line]) -> Iterator[_Row]:
    """A row ends at words, at another concept, or where a period comes again."""
    above: list[_Line] = []
    filled: set[Context] = set()
    row = _Row([], [])
    for line in lines:
        if _WORD.search(line.words) or _YEAR.search(line.words):
            above.append(line)
        for mark in line.marks:
            tag = mark.tag
            if above or not row.marks or tag.concept != row.marks[0].tag.concept or (tag.period, tag.members) in filled:
                yield from [row] if row.marks else []
                row, filled, above = _Row(above, []), set(), []
            row.marks.append(mark)
            filled.add((tag.period, tag.members))
    yield from [row] if row.marks else []


def _runs(rows: Iterator[_Row]) -> list[list[_Row]]:
    """A table ends at a title, at a header of years, or at a stretch of text."""
    runs: list[list[_Row]] = []
    for row in rows:
        between = [line.words for line in row.above[:-1]]
        if not runs or len(between) > MOST_BETWEEN or any(map(_parts_tables, between)):
            runs.append([])
        runs[-1].append(row)
    return runs


def _parts_tables(text: str) -> bool:
    return len(text) > LONGEST_LABEL or is_statement_title(text) or bool(_YEAR.search(text))


def _is_table(rows: Sequence[_Row]) -> bool:
    """Lines of a paragraph may end with a figure too, but with one each, and with no statement's totals among them."""
    is_paired = 2 * sum(len(row.marks) > 1 for row in rows) > len(rows)
    return len(rows) >= FEWEST_ROWS and (is_paired or bool(statement_title(m.tag for row in rows for m in row.marks)))


class _Table:
    """It stands in for the elements from `first` to `last`."""

    def __init__(self, rows: Sequence[_Row], is_english: bool) -> None:
        self._is_english = is_english
        above = rows[0].above[-MOST_ABOVE:]
        self._title = next((line.words for line in reversed(above) if is_statement_title(line.words)), None)
        breaks = [index for index, line in enumerate(above[:-1], 1) if _parts_tables(line.words)]
        self._rows = [_Row(above[breaks[-1] :][-MOST_BETWEEN:] if breaks else above[-1:], rows[0].marks), *rows[1:]]
        self._anchor, self.last = rows[0].marks[0].position, rows[-1].marks[-1].position
        self.first = min([self._anchor, *(line.position for line in self._rows[0].above)])

    def drafts(self, prefix: str, page: int | None) -> list[Draft]:
        place = Place(f"{prefix}e{self._anchor}", page)
        table = Block("table", "", place, rows=grid_of(list(self._entries(prefix, page)), "", place, member_words))
        title = self._title or statement_title(mark.tag for row in self._rows for mark in row.marks)
        heading = [Block("heading", title, Place(f"{place.anchor}t", page))] if title else []
        return [Draft(block) for block in (*heading, table)]

    def _entries(self, prefix: str, page: int | None) -> Iterator[Entry]:
        """The tags name the rows of a page in another language, and of one that sets a column at a time."""
        is_by_row = 2 * sum(bool(row.above) for row in self._rows) > len(self._rows)
        by_concept: dict[str, list[Figure]] = {}
        for above, marks in self._rows:
            figures = [Figure(text, Place(f"{prefix}e{position}", page), tag) for position, text, tag in marks]
            concept = marks[0].tag.concept
            if not is_by_row:
                by_concept.setdefault(concept, []).extend(figures)
                continue
            *headings, label = _labels(above if self._is_english else []) or [words_of(concept)]
            yield from map(Entry, headings)
            yield Entry(label, figures)
        yield from (Entry(words_of(concept), figures) for concept, figures in by_concept.items())


def _labels(lines: Sequence[_Line]) -> list[str]:
    """Without the numbers of their notes. A line that starts in lower case goes on from the one before."""
    labels: list[str] = []
    for line in lines:
        text = without_counts(_AFTER_LABEL.sub("", line.words[:LONGEST_LABEL]))
        labels.append(f"{labels.pop()} {text}" if labels and text[:1].islower() else text)
    return labels
