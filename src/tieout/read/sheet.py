"""A sheet's rows to its titles, tables and notes. A sheet may hold several tables, one under another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.document import Block, Cell, Place, Row
from tieout.read import limits
from tieout.read.outline import Draft, Look, is_statement_title, is_subtitle
from tieout.read.period_names import spelt
from tieout.read.sideways import upright
from tieout.read.text.tokens import is_amount

SPACE_POINTS = 3  # what one leading space indents a label by
_LABEL = re.compile(r"(?!.*\d{4})[^\W\d]{2}.*")  # words, and no date
_TOTALS = dict.fromkeys(("Sum", "Summe", "Gesamt"), "Total")


def row_of(texts: Sequence[str], anchor: str, page: int | None = None) -> Row:
    """A row from the texts of its columns."""
    cells = []
    for column, raw in enumerate(texts):
        if text := " ".join(raw.split()):
            limits.require_within(column, limits.MAX_COLUMNS, "columns in a table")
            indent = SPACE_POINTS * (len(raw) - len(raw.lstrip()))
            cells.append(Cell(text, column, column + 1, Place(f"{anchor}k{column}", page), indent))
    return tuple(cells)


def sheet_drafts(rows: Sequence[Row], notices: list[str] | None = None) -> list[Draft]:
    """`notices` gets whatever had to be assumed."""
    return [draft for part in _parts(rows) for draft in _part_drafts(part, [] if notices is None else notices)]


def table_draft(rows: Sequence[Row]) -> Draft:
    """A table of rows in a format that cannot merge cells."""
    first = next(row[0] for row in rows if row)
    return Draft(Block("table", "", replace(first.place, anchor=f"{first.place.anchor}g"), rows=_with_spans(rows)))


def _has_amounts(row: Row) -> bool:
    return any(is_amount(cell.text) for cell in row)


def _parts(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Cut between two tables: at a statement's title, or at a blank row that comes before a new header."""
    start, last_amounts = 0, None
    cut = None
    for index, row in enumerate(rows):
        if last_amounts is None or _has_amounts(row):
            last_amounts, cut = index if _has_amounts(row) else None, None
            continue
        is_title = len(row) == 1 and is_statement_title(row[0].text)
        if not row and cut is None:
            cut = index
        if is_title or (cut is not None and len(row) > 1):
            cut = index if cut is None else cut
            yield rows[start:cut]
            start, last_amounts, cut = cut, None, None
    yield rows[start:]


def _part_drafts(rows: Sequence[Row], notices: list[str]) -> list[Draft]:
    wide = [index for index, row in enumerate(rows) if len(row) > 1]
    if not wide:
        return [_line_draft(row[0], False) for row in rows if row]
    margin = min(row[0].left for row in rows if row)
    start = wide[0]
    # A lone cell that stands over the figures is a header, not a title.
    while start and rows[start - 1] and (rows[start - 1][0].left > margin or _has_amounts(rows[start - 1])):
        start -= 1
    above = [_line_draft(row[0], True) for row in rows[:start] if row]
    below = [_line_draft(row[0], False) for row in rows[wide[-1] + 1 :] if row]
    table = _labels_first(_without_header_rule(rows[start : wide[-1] + 1]))
    table = upright(table, notices) or _with_plain_headers(table, notices)
    return [*above, table_draft(table), *below]


def _without_header_rule(rows: Sequence[Row]) -> Sequence[Row]:
    """Dashes with no label, right under the header, are a rule or stand for no unit. They are not zeros."""
    is_rule = len(rows) > 2 and not _has_amounts(rows[0]) and all(not cell.text.strip("-–—") for cell in rows[1])
    return [rows[0], *rows[2:]] if is_rule and rows[1] else rows


def _labels_first(rows: Sequence[Row]) -> Sequence[Row]:
    """A table whose only words are in its last column has its labels there."""
    last = max(row[-1].left for row in rows if row)
    body = [row for row in rows if _has_amounts(row)]
    if not body or not all(
        row[-1].left == last and _LABEL.fullmatch(row[-1].text) and all(is_amount(cell.text) for cell in row[:-1])
        for row in body
    ):
        return rows
    moved = ((_moved(cell, -last if cell.left == last else 1) for cell in row) for row in rows)
    return [tuple(sorted(row, key=lambda cell: cell.left)) for row in moved]


def _with_plain_headers(rows: Sequence[Row], notices: list[str]) -> Sequence[Row]:
    """Periods over the figures, respelt. Those in the first row may look like amounts themselves, as 20240331 does."""
    body = next((index for index, row in enumerate(rows) if index and _has_amounts(row)), 0)
    headers = []
    for row in rows[:body]:
        names, notice = spelt(cell.text for cell in row)
        notices += filter(None, [notice])
        names |= _TOTALS if names else {}
        headers.append(tuple(replace(cell, text=names.get(cell.text, cell.text)) for cell in row))
    return [*headers, *rows[body:]]


def _moved(cell: Cell, columns: int) -> Cell:
    return replace(cell, left=cell.left + columns, right=cell.right + columns)


def _line_draft(cell: Cell, is_above_table: bool) -> Draft:
    is_title = is_above_table and not is_subtitle(cell.text)
    return Draft(Block("paragraph", cell.text, cell.place, marks=cell.marks), Look(bold=cell.bold or is_title))


def _with_spans(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Stretch each upper header over the blanks to its right, which is all that is left of a merged cell."""
    body = next((index for index, row in enumerate(rows) if _has_amounts(row)), 0)
    headers = [index for index in range(body) if len(rows[index]) > 1]
    if not headers:
        return tuple(rows)
    margin = min(row[0].left for row in rows if row)
    lowest = rows[headers[-1]]
    return tuple(
        _stretched(row, lowest, margin)
        if index < headers[-1] and all(cell.right - cell.left == 1 for cell in row)
        else row
        for index, row in enumerate(rows)
    )


def _stretched(row: Row, lowest: Row, margin: int) -> Row:
    edges = [*(cell.left for cell in row[1:]), lowest[-1].right]
    return tuple(
        cell
        if cell.left == margin or re.fullmatch(r"notes?", cell.text, re.I)
        else replace(cell, right=max(cell.right, right))
        for cell, right in zip(row, edges, strict=False)
    )
