"""A grid's rows as a person reads them: a label, then figures or words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tieout.core.document import Cell, Row
from tieout.ledger.numbers import CURRENCY, Number, parse_number, parse_range
from tieout.ledger.tables.wording import without_period_and_unit

_OPENER = re.compile(rf"\(? ?(?:{CURRENCY}) ?\(?|\(", re.IGNORECASE)
_CLOSER = re.compile(r"\)? ?(?:%|bps?|pts?\.?|ppts?|x|p|¢|years?|days|[mb]illion)? ?\)?(?: ?\([a-z\d]\))*", re.I)
# Over a column, a year may have the column's unit after it, as in "2031 $".
_YEAR = re.compile(rf"(?:19[5-9]\d|20\d\d)(?: ?(?:\(\w\)|\*+|\+))*(?: (?:{CURRENCY}|%|cents|pence))?", re.IGNORECASE)
_TRAILING_MARKS = re.compile(
    r"(?<=[^\s(])(?: ?,? ?(?:[(\[](?:\d\d?|[a-o])(?:, ?(?:\d\d?|[a-z]))*[)\]]|[*†‡]+))++(?=:?$)"
)
_MARK_ENDS = tuple(")]*†‡")
_LEADERS = re.compile(r"(?: ?[.…_]){3,}+")
_NO_FIGURE = re.compile(r"\$? ?(?:n[./]? ?[am]\.?|n\.?m\.?f\.?|\*+|[†‡#]|\(\w\)|none|[-—–_=]+|[$£€)]*) ?%?", re.I)
UNCHANGED = r"(?:unchanged|no change)$"  # it stands in the place of a figure
_WORDS = re.compile(rf"(?!approx|about |{UNCHANGED})[^\W\d]", re.IGNORECASE)
_COLUMN_INDENT = 12  # points that an empty cell before a label stands for
_ENUMERATOR = re.compile(r"[•·▪●]|\(?(?:[a-z]|[ivx]+)[.)]|\d\d?\.", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Entry:
    """A cell, with the signs and brackets that are printed in cells of their own on either side."""

    cell: Cell
    text: str
    left: int
    right: int
    number: Number | None = None
    marks: tuple[str, ...] = ()

    @property
    def is_year(self) -> bool:
        return len(self.text) >= 4 and bool(_YEAR.fullmatch(self.text))


@dataclass(slots=True, eq=False)
class Figure:
    entry: Entry
    number: Number
    bound: Literal["low", "high", ""] = ""  # where it is an end of a range
    column: int = 0  # which column of figures it is in

    @property
    def shares_its_cell(self) -> bool:
        return self.entry.number is None

    @property
    def places(self) -> int:
        return -int(self.number.digits.as_tuple().exponent)


@dataclass(slots=True, eq=False)
class Line:
    """A row: what stands in the stub, and what stands beside it."""

    row: int
    label: str = ""
    indent: float = 0
    bold: bool = False
    marks: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)
    after_gap: bool = False  # a blank row stands above it
    path: tuple[str, ...] = ()
    when: str = ""  # its period, where that has a column of its own
    remarks: tuple[str, ...] = ()  # the words among its figures, each after its header
    is_heading: bool = False
    figures: list[Figure] = field(default_factory=list)  # those of its entries that are in columns of figures


def read_lines(rows: Sequence[Row], decimal_comma: bool) -> list[Line]:
    joined = [join_cells(row, decimal_comma) for row in rows]
    stub_end = _stub_end(joined)
    is_mirrored = not stub_end and any(entry.number and entry.number.currency for row in joined for entry in row)
    lines = []
    for index, entries in enumerate(joined):
        stub = [entry for entry in entries if entry.left < stub_end]
        if is_mirrored and len(entries) == 2 and entries[0].number and re.search("[a-z]{3}", entries[1].text):
            stub = entries[1:]  # the label follows its figure
        line = _labelled(index, stub, after_gap=index > 0 and not rows[index - 1])
        beside = [entry for entry in entries if entry not in stub]
        line.entries = [entry for entry in beside if entry.number or not _NO_FIGURE.fullmatch(entry.text)]
        line.figures = _figures(line, decimal_comma)
        may_be_header = all(f.entry.is_year for f in line.figures) and (
            line.figures or not without_period_and_unit(line.label)
        )
        if may_be_header:  # where "$" and "%" are words
            line.entries = [entry for entry in beside if entry in line.entries or entry.text in ("$", "£", "€", "%")]
        if line.entries or (stub and not beside):
            lines.append(line)
    return lines


def _labelled(row: int, stub: list[Entry], after_gap: bool) -> Line:
    if not stub:
        return Line(row, after_gap=after_gap)
    named = [entry for entry in stub if not _ENUMERATOR.fullmatch(entry.text)] or stub
    indent = stub[0].cell.indent + _COLUMN_INDENT * stub[0].left
    marks = tuple(mark for entry in stub for mark in entry.marks)
    return Line(row, " ".join(entry.text for entry in named), indent, named[0].cell.bold, marks, after_gap=after_gap)


def _figures(line: Line, decimal_comma: bool) -> list[Figure]:
    """A range gives two, unless it is a header such as "1-3 years" or a span of years."""
    figures = []
    is_data = bool(line.label) and not any(_WORDS.match(entry.text) for entry in line.entries)
    for entry in line.entries:
        if entry.number:
            figures.append(Figure(entry, entry.number))
        elif is_data and not _YEAR.match(entry.text) and (ends := parse_range(entry.text, decimal_comma)):
            figures += [Figure(entry, ends[0], "low"), Figure(entry, ends[1], "high")]
    for low, joint, high in zip(line.entries, line.entries[1:], line.entries[2:], strict=False):
        if joint.text == "to" and low.number and high.number:
            mark_range(*(figure for figure in figures if figure.entry in (low, high)))
    return figures if without_period_and_unit(line.label) or any(entry.number for entry in line.entries) else []


def mark_range(*ends: Figure) -> None:
    """Two figures in cells of their own are the ends of a range."""
    low, high = sorted(ends, key=lambda figure: figure.number.digits.scaleb(figure.number.scale or 0))
    low.bound, high.bound = "low", "high"


def join_cells(row: Row, decimal_comma: bool) -> list[Entry]:
    entries: list[Entry] = []
    opener = None
    for cell in row:
        text = _LEADERS.sub("", cell.text).strip()
        last = entries[-1] if entries else None
        if last and last.number and not opener and _closes(last, text):
            last.text += f" {text}" if text[:2].isalpha() else text
            last.number = parse_number(last.text, decimal_comma) or last.number
            last.marks += cell.marks
            last.cell = replace(last.cell, tags=last.cell.tags + cell.tags) if cell.tags else last.cell
            continue
        if opener and (number := parse_number(opener.text + text, decimal_comma)):
            entries[-1] = Entry(cell, opener.text + text, opener.left, cell.right, number, cell.marks)
        elif text:
            entries.append(Entry(cell, text, cell.left, cell.right, parse_number(text, decimal_comma), cell.marks))
        opener = entries[-1] if text and _OPENER.fullmatch(text) else None
    for entry in entries:
        if entry.number and not entry.is_year:
            entry.marks += entry.number.marks
        elif entry.text.rstrip(":").endswith(_MARK_ENDS) and (marks := _TRAILING_MARKS.search(entry.text)):
            entry.text = entry.text[: marks.start()] + entry.text[marks.end() :]
            entry.marks += tuple(re.findall(r"\w+|[*†‡]+", marks[0]))
    return entries


def _closes(figure: Entry, text: str) -> bool:
    """Whether a text is the rest of the figure before it. In a header, "%" beside a year is a column of its own."""
    if text[:1] == "(" and text[1:2].isdigit():
        return False
    return bool(_CLOSER.fullmatch(text)) and not (figure.is_year and text not in ("", ")"))


def _stub_end(rows: list[list[Entry]]) -> int:
    """The first grid column that is not for labels. An indent may be an empty cell, so labels start in several."""
    labelled = [row for row in rows if row and not _is_amount(row[0]) and any(map(_is_amount, row))]
    if not labelled:
        return 0
    beside = (row[2] if _ENUMERATOR.fullmatch(row[0].text) and len(row) > 2 else row[1] for row in labelled)
    return min(max(row[0].left for row in labelled) + 1, *(entry.left for entry in beside))


def _is_amount(entry: Entry) -> bool:
    if entry.number:
        return not entry.is_year
    is_range = (entry.text[:1].isdigit() and entry.text.endswith("%")) or _is_money_range(entry)
    return is_range and entry.left > 0


def _is_money_range(entry: Entry) -> bool:
    return entry.text.startswith(("$", "£", "€", "($")) and parse_range(entry.text) is not None
