"""A table whose columns line up in a fixed-width font."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.document import Cell, Place, Row
from tieout.read.sheet import SPACE_POINTS
from tieout.read.text.tokens import Line, is_figure

_FIELD = re.compile(r"(?:[$€£] *)?\S+(?: \S+)*")
_LEADER = re.compile(r"(?: ?\.){3,}")
_RULE = re.compile(r"[-=_]{3,}")

Extent = tuple[int, int]


def is_rule(raw: str) -> bool:
    """Whether a line only underlines the one above it."""
    return bool(_RULE.search(raw)) and not raw.strip(" -=_")


def columns_of(body: Sequence[Line]) -> list[Extent] | None:
    """Where the columns of figures stand, if every line keeps to them."""
    rows = [
        [(left, right) for left, right, text in _fields(line) if left and is_figure(text)]
        for line in body
        if line.figures
    ]
    if sum(
        len(row) >= len(line.figures) for row, line in zip(rows, (line for line in body if line.figures), strict=True)
    ) < 0.8 * len(rows):
        return None
    columns: list[Extent] = []
    for left, right in sorted(extent for row in rows for extent in row):
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    is_apart = all(len({_under(extent, columns) for extent in row}) == len(row) for row in rows)
    is_labelled = sum(bool(line.label) for line in body if line.figures) * 2 >= len(rows)
    return columns if is_apart and is_labelled and 0 < len(columns) <= max(map(len, rows)) + 2 else None


def is_header(line: Line, columns: Sequence[Extent]) -> bool:
    """Whether a line stands over the figures, as a title or sentence does not."""
    fields = _fields(line)
    return bool(fields) and (len(fields) > 1 or fields[0][0] >= columns[0][0] - 6) and fields[-1][1] > columns[0][0]


def aligned_rows(header: Sequence[Line], body: Sequence[Line], columns: Sequence[Extent], place: Place) -> list[Row]:
    rows = []
    for line, below in pairwise([*header, *body[:1]]):
        if not is_rule(line.raw):
            rules = [match.span() for match in _RULE.finditer(below.raw)] if is_rule(below.raw) else []
            rows.append(_row(line, columns, place, rules))
    rows = [_spread(row, len(columns)) for row in rows[:-1]] + rows[-1:]
    for line in body:
        if not is_rule(line.raw):
            row = _row(line, columns, place, [])
            if (
                rows
                and len(rows[-1]) == 1
                and row
                and row[0].left == rows[-1][0].left == 0
                and row[0].text[0].islower()
            ):
                start = rows.pop()[0]
                row = (replace(start, text=f"{start.text} {row[0].text}"), *row[1:])
            rows.append(row)
    return rows


def _fields(line: Line) -> list[tuple[int, int, str]]:
    """The pieces of a line that wide gaps set apart; figures are apart after a single space too."""
    fields = []
    for match in _FIELD.finditer(_LEADER.sub(lambda dots: " " * len(dots[0]), line.raw)):
        words = list(re.finditer(r"(?:[$€£] *)?\S+(?: %)?", match[0]))
        if len(words) > 1 and all(is_figure(word[0].replace(" ", "")) for word in words):
            fields += [
                (match.start() + word.start(), match.start() + word.end(), " ".join(word[0].split())) for word in words
            ]
        else:
            fields.append((*match.span(), " ".join(match[0].split())))
    return fields


def _under(extent: Extent, columns: Sequence[Extent]) -> tuple[int, int]:
    """The grid columns that an extent covers, or the one that it comes just before. The labels are column 0."""
    first = min(bisect_right(columns, extent[0], key=lambda column: column[1]), len(columns) - 1)
    last = bisect_left(columns, extent[1], key=lambda column: column[0])
    return first + 1, max(last, first + 1) + 1


def _row(line: Line, columns: Sequence[Extent], place: Place, rules: Sequence[Extent]) -> Row:
    cells: list[Cell] = []
    for start, end, text in _fields(line):
        over = [rule for rule in rules if rule[0] <= (start + end) / 2 <= rule[1]]
        is_label = end <= columns[0][0] - 2 or start < columns[0][0] / 2
        left, right = (0, 1) if is_label else _under(over[0] if over else (start, end), columns)
        if cells and left < cells[-1].right:
            cells[-1] = replace(cells[-1], text=f"{cells[-1].text} {text}", right=max(right, cells[-1].right))
        else:
            spot = replace(place, anchor=f"{place.anchor}l{line.number}k{start}")
            cells.append(Cell(text, left, right, spot, SPACE_POINTS * start if is_label else 0))
    return tuple(cells)


def _spread(row: Row, width: int) -> Row:
    """Widen upper headers that are each centred over an equal share of the columns."""
    heads = [cell for cell in row if cell.left]
    if not heads or width % len(heads):
        return row
    share = width // len(heads)
    wide = [replace(cell, left=1 + share * index, right=1 + share * (index + 1)) for index, cell in enumerate(heads)]
    fits = all(new.left <= old.left and old.right <= new.right for old, new in zip(heads, wide, strict=True))
    is_span = len(heads) > 1 or len(heads[0].text.split()) > 1 or heads[0].right - heads[0].left > 1
    return (*row[: len(row) - len(heads)], *wide) if fits and is_span else row
