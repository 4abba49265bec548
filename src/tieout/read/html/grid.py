"""An HTML table to a grid, or to paragraphs where it only lays out text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.document import Block, Cell, Place, Row
from tieout.read.html.passage import Passage, joined, marks_in
from tieout.read.outline import Draft, is_statement_title

TITLE_ROWS = 4  # how far down a table its own title may stand

# What hangs in the margin of a list item, a footnote or a numbered heading.
_HANGER = re.compile(
    r"[^\w\s$€£¥%(—–-]{1,3}|[o—–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\w{1,2}\]"
    r"|(?:item|note|part) \w{1,3}[.:]? ?[-–—]?",
    re.I,
)
_WORDS = re.compile(r"[^\W\d_]{3}")

Piece = Passage | Draft  # a draft is a table or figure


class Slot(NamedTuple):
    """A table cell with something in it."""

    left: int
    right: int
    place: Place
    pieces: list[Piece]

    @property
    def passages(self) -> list[Passage]:
        return [piece for piece in self.pieces if isinstance(piece, Passage)]

    @property
    def text(self) -> str:
        return " ".join(passage.text for passage in self.passages)


def pieces_of_table(rows: Sequence[Sequence[Slot]], place: Place) -> list[Piece]:
    inner = [piece for row in rows for slot in row for piece in slot.pieces if isinstance(piece, Draft)]
    printed = [[slot for slot in row if slot.passages] for row in rows]
    is_frame = any(draft.block.kind == "table" for draft in inner)
    if is_frame or all(map(_is_text, printed)) or _is_one_line(printed):
        return [piece for row in rows for piece in _as_text(row)]
    start = _title_rows(printed)
    grid = [_row(row) for row in printed[start:]]
    filled = [index for index, row in enumerate(grid) if row]
    table = Draft(Block("table", "", place, rows=tuple(grid[filled[0] : filled[-1] + 1])))
    return [*(piece for row in printed[:start] for slot in row for piece in slot.passages), table, *inner]


def _is_text(row: Sequence[Slot]) -> bool:
    return len(row) <= 1 or _hangs(row)


def _hangs(row: Sequence[Slot]) -> bool:
    if len(row) != 2 or not (row[0].passages and _WORDS.search(row[1].text)):
        return False
    return bool(_HANGER.fullmatch(row[0].text))


def _is_one_line(rows: Sequence[Sequence[Slot]]) -> bool:
    """Whether the table is a lone row of words: columns of text, or a heading with its number."""
    filled = [row for row in rows if row]
    return len(filled) == 1 and all(_WORDS.search(slot.text) for slot in filled[0][1:])


def _as_text(row: Sequence[Slot]) -> list[Piece]:
    if len(row) > 1 and all(len(slot.pieces) == len(slot.passages) == 1 for slot in row):
        return [joined([slot.passages[0] for slot in row])]
    pieces = [piece for slot in row for piece in slot.pieces]
    if _hangs(row) and isinstance(pieces[0], Passage) and isinstance(pieces[1], Passage):
        return [joined([pieces[0], pieces[1]]), *pieces[2:]]
    return pieces


def _title_rows(rows: Sequence[Sequence[Slot]]) -> int:
    """How many of the first rows are really the statement's title, and the company's name above it."""
    seen = 0
    for index, row in enumerate(rows):
        seen += len(row)
        if len(row) > 1 or seen > TITLE_ROWS:
            break
        if row and any(is_statement_title(passage.text) for passage in row[0].passages):
            return index + 1
    return 0


def _row(slots: Sequence[Slot]) -> Row:
    cells: list[Cell] = []
    for slot in slots:
        passages = slot.passages
        is_footnote = not cells and not passages[0].style  # a mark that opens a row is the row's own text
        words = [passage for passage in passages if passage.style or is_footnote]
        marks = tuple(mark for part in passages if not (part.style or is_footnote) for mark in marks_in(part.text))
        if not words:
            cells[-1] = replace(cells[-1], marks=cells[-1].marks + marks)
            continue
        line = joined(words)
        bold = bool(line.style and line.style.bold)
        cells.append(
            Cell(line.text, slot.left, slot.right, slot.place, line.indent, bold, line.marks + marks, line.tags)
        )
    return tuple(cells)
