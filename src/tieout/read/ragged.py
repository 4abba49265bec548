"""Rows of a CSV file with more fields than their header, as a comma outside quotes leaves them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tieout.core.document import Cell, Row
from tieout.read.period_names import spelt
from tieout.read.text.tokens import is_amount, is_figure

_MAY_BE_SPLIT = re.compile(r"(?<![\d.])\d{1,3},\d{3}(?!\d)|(?<![\d.])\d+,\d\d?(?![\d.])")


def without_split_fields(rows: Sequence[Row], records: Sequence[Sequence[str]]) -> tuple[list[Row], list[str]]:
    """A label that was split is joined again. A row whose numbers may have been is left out, with a notice."""
    kept: list[Row] = []
    dropped = []
    above: list[tuple[Row, int]] = []  # the rows since the last figures, each with its number of fields
    width = 0
    for number, (row, record) in enumerate(zip(rows, records, strict=True), 1):
        if not any(is_amount(cell.text) for cell in row):
            above.append((row, len(record)))
        else:
            width, above = _header_width(above, row, width), []
            if width and (extra := row[-1].right - width) > 0:
                words = list(takewhile(lambda cell: not is_figure(cell.text), row))
                if len(words) > extra and words[extra].left == extra:
                    row = _with_whole_label(row, extra)
                elif is_amount(row[-1].text) and _MAY_BE_SPLIT.search(line := ",".join(record)):
                    dropped.append((number, line[:60]))
                    row = ()
        kept.append(row)
    more = f" So were {len(dropped) - 1:,} more." if len(dropped) > 1 else ""
    return kept, [
        f"Line {number} ({text}) has more fields than its header, so it was left out: "
        f"put numbers that hold commas in quotes, or name every column.{more}"
        for number, text in dropped[:1]
    ]


def _header_width(above: Sequence[tuple[Row, int]], first: Row, before: int) -> int:
    """Only a header with periods in it, or under it, is surely one. Zero where there is none."""
    if not above:
        return before
    # One that starts with a period has no field over the labels.
    dated = [fields + (_is_period(row[0]) and not row[0].left) for row, fields in above if _has_periods(row)]
    named = [fields for row, fields in above if len(row) > 1]
    if _is_period(first[0]) and named:
        return max(named)
    return max([*dated, *named]) if dated else before and max([before, *named])


def _has_periods(row: Row) -> bool:
    """The end of a title such as "As of June 30, 2024" is no column."""
    return any(_is_period(cell) and cell.left and not (cell.indent and len(row) == 2) for cell in row)


def _is_period(cell: Cell) -> bool:
    return bool(spelt([cell.text]).names)


def _with_whole_label(row: Row, commas: int) -> Row:
    label = replace(row[0], text=", ".join(cell.text for cell in row[: commas + 1]))
    return label, *(replace(cell, left=cell.left - commas, right=cell.right - commas) for cell in row[commas + 1 :])
