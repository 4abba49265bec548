"""A table's lines as rows of cells, with wrapped text rejoined."""

import re
from collections.abc import Iterator
from itertools import groupby

from tieout.core.document import Cell, Row
from tieout.read import limits
from tieout.read.pdf.headers import Entry, header_rows
from tieout.read.pdf.lines import Line
from tieout.read.pdf.rows import Body, body_rows, is_banner
from tieout.read.pdf.sheet import place_of
from tieout.read.pdf.tables import is_header, leads_into
from tieout.read.pdf.tracks import Track, tracks_of

_CUT_FIGURE = re.compile(r"[$£€ ]{0,2}\([$£€]?\d{1,3}(?:,\d{3}){0,4},\d{0,2}")


def grid_of(lines: list[Line]) -> tuple[Row, ...]:
    if max(len(line.spans) for line in lines) > limits.MAX_COLUMNS:
        raise ValueError("too many columns")
    heads = _header_lines(lines)
    body = [line for line in lines if line not in heads]
    tracks = tracks_of(body, [line for line in lines if line in heads])
    whole = Body.of(body, tracks)
    rows: list[list[Entry]] = []
    for headed, group in groupby(lines, key=lambda line: line in heads):
        run = list(group)
        rows += header_rows(run, tracks) if headed else body_rows(run, whole)
    return tuple(tuple(_cells(row, tracks)) for row in rows)


def without_cut_column(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """Drop the last column if the paper's edge took its final digits: "(283,88" must not pass for a figure."""
    last = max(row[-1].left for row in rows if row)
    cut = [row for row in rows if row and row[-1].left == last and _CUT_FIGURE.fullmatch(row[-1].text)]
    return tuple(tuple(cell for cell in row if cell.left < last) for row in rows) if last and len(cut) > 1 else rows


def _header_lines(lines: list[Line]) -> set[Line]:
    """The lines of column headers: those before the first figures, and those that head a later panel."""
    data = [line for line in lines if line.amounts]
    if not data:
        return set()
    left = min(line.left for line in lines)
    edge = min(line.amounts[0].left for line in data)
    stub = left + max(0.4 * (edge - left), 1)
    heads: set[Line] = set()
    for has_amounts, group in groupby(lines, key=lambda line: bool(line.amounts)):
        run = list(group)
        over = [
            index
            for index, line in enumerate(run)
            if line.spans[-1].left > stub and not is_banner(line) and line.right > edge - 4 * line.size
        ]
        if has_amounts or not over:
            continue
        if run[0] is lines[0]:
            heads.update(run[: _last_header(run, over, stub) + 1])
        elif titled := [index for index in over if is_header(run[index]) and run[-1] is not lines[-1]]:
            wrapped = titled[0] > 0 and leads_into(run[titled[0] - 1], run[titled[0]])
            heads.update(run[titled[0] - wrapped : titled[-1] + 1])
    return heads


def _last_header(run: list[Line], over: list[int], stub: float) -> int:
    """Rows of words may follow the headers before any figure does. The rule under the fullest line divides them."""
    for index in over[:-1]:
        line, rest = run[index], [run[later] for later in over if later > index]
        ruled = len(line.spans) > 2 and any(rule.drawn for rule in line.rules)
        if ruled and is_header(line) and rest[0].left < stub and not any(map(is_header, rest)):
            return index
    return over[-1]


def _cells(row: list[Entry], tracks: list[Track]) -> Iterator[Cell]:
    """Cells in order. Where two entries claim one column, the later moves right."""
    taken = 0
    for entry in sorted(row, key=lambda entry: (entry.columns.start, entry.spans[0].left)):
        spans, left = entry.spans, max(entry.columns.start, taken)
        taken = max(entry.columns.stop, left + 1)
        indent = round(max(spans[0].left - tracks[0].left, 0), 1) if left == 0 else 0
        marks = tuple(mark for span in spans for mark in span.marks)
        yield Cell(
            entry.text, left, taken, place_of(spans, entry.frame), indent, all(span.bold for span in spans), marks
        )
