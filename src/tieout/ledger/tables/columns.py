"""The columns that figures line up in, and the headers over each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tieout.ledger.tables.lines import Entry, Figure, Line, mark_range
from tieout.ledger.tables.wording import is_change, is_only_period, is_only_unit, period_pieces, without_period_and_unit

_REFERENCES = re.compile(r"\(?(?:notes?(?: no\.?| ref\.?|\(s\))?|refs?\.?|reference|pages?|schedule)\)?", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Column:
    left: int
    right: int
    headers: list[Entry] = field(default_factory=list)  # from top to bottom
    cells: list[tuple[Line, Figure]] = field(default_factory=list)
    change_in: int | None = None  # the column whose change it is, where only its figures show that
    is_rate: bool = False  # its changes are in percent, though no sign says so

    @property
    def text(self) -> str:
        return " ".join(header.text for header in self.headers)

    @property
    def is_change(self) -> bool:
        return self.change_in is not None or is_change(self.text)


def find_columns(header: list[list[Entry]], body: list[Line]) -> list[Column]:
    """Also tells each figure its column, and takes from the lines those numbers that are no figures."""
    found = _line_up(body)
    words = [entry for line in body for entry in line.entries if not entry.number]
    for row in reversed(header):
        for entry, under in _place(row, found, words):
            for column in under:
                column.headers.insert(0, entry)
    _join_ranges(found)
    columns: list[Column] = []
    for column in found:
        if _holds_references(column):
            _withdraw(column, as_marks=False)
        elif not columns and len(found) > 1 and _holds_periods(column):
            for line, figure in column.cells:
                line.when = figure.entry.text
            _withdraw(column, as_marks=False)
        elif columns and _holds_marks(column, columns[-1]):
            _withdraw(column, as_marks=True)
        elif columns and _is_staggered(columns[-1], column):
            columns[-1].cells = sorted(columns[-1].cells + column.cells, key=lambda cell: cell[0].row)
        else:
            columns.append(column)
    for index, column in enumerate(columns):
        for _, figure in column.cells:
            figure.column = index
    _mark_differences(columns)
    _mark_rates(columns)
    return columns


def overlap(one: Entry | Column, other: Entry | Column) -> int:
    """How many grid columns two things share; below zero, how far apart they are."""
    return min(one.right, other.right) - max(one.left, other.left)


def _line_up(body: list[Line]) -> list[Column]:
    """The narrowest figures mark out the columns, so that one wide cell cannot join two."""
    entries = {(figure.entry.left, figure.entry.right): figure.entry for line in body for figure in line.figures}
    columns: list[Column] = []
    for left, right in sorted(entries, key=lambda span: (span[1] - span[0], span)):
        if all(overlap(entries[left, right], column) <= 0 for column in columns):
            columns.append(Column(left, right))
    columns.sort(key=lambda column: column.left)
    homes = {span: max(columns, key=lambda c: (overlap(entry, c), c.left)) for span, entry in entries.items()}
    for line in body:
        for figure in line.figures:
            homes[figure.entry.left, figure.entry.right].cells.append((line, figure))
    return columns


def _place(row: list[Entry], columns: list[Column], words: list[Entry]) -> list[tuple[Entry, list[Column]]]:
    """The columns under each entry of a header row."""
    placed = [(entry, [column for column in columns if overlap(entry, column) > 0]) for entry in row]
    named = [entry for entry in row if not is_only_unit(entry.text) and entry.text != "%"]
    named = row if len(named) < len(row) and all(len(entry.text) < 9 for entry in row if entry not in named) else named
    if all(len(under) <= 1 for _, under in placed) and (groups := _spread(named, columns)):
        return list(zip(named, groups, strict=True)) + [pair for pair in placed if pair[0] not in named]
    taken = [column for _, under in placed for column in under]
    for entry, under in placed:
        if not under and not any(overlap(entry, word) > 0 for word in words):
            # A header may stand over the column of currency signs, beside its figures.
            under += [column for column in columns if column not in taken and column.left == entry.right]
    return placed


def _spread(row: list[Entry], columns: list[Column]) -> list[list[Column]] | None:
    """Where a format has lost its spans, give each header its share of the columns."""
    if not 0 < len(row) < len(columns):
        return None
    below = [column.text for column in columns]
    are_periods = all(is_only_period(entry.text) for entry in row)
    if len(row) == 1:
        is_dated = all(period_pieces(text) for text in below) and not _REFERENCES.fullmatch(row[0].text)
        return [columns] if is_dated and not any(piece.clues[0].year for piece in period_pieces(row[0].text)) else None
    starts = [index for index, text in enumerate(below) if text and text == below[0]]
    if len(starts) == len(row):
        return [columns[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    size, extra = divmod(len(columns), len(row))
    if extra or not are_periods:
        return None
    shape = [column.cells[0][1].number.unit for column in columns]
    repeats = len(set(shape)) > 1 and shape == shape[:size] * len(row)
    if (all(below) and not any(map(period_pieces, below))) or (not any(below) and repeats):
        return [columns[start : start + size] for start in range(0, len(columns), size)]
    return None


def _join_ranges(columns: list[Column]) -> None:
    """Takes out each column of dashes that only joins the ends of ranges, on either side of it under one header."""
    for low, joint, high in list(zip(columns, columns[1:], columns[2:], strict=False)):
        is_one = low.headers and low.headers == joint.headers == high.headers and low in columns
        if not is_one or any(
            not f.number.is_dash or len(f.entry.text) > 1 or f.entry.cell.tags for _, f in joint.cells
        ):
            continue
        lows, highs = dict(low.cells), dict(high.cells)
        ranges = [(lows.get(line), highs.get(line)) for line, _ in joint.cells]
        ends = [(first, second) for first, second in ranges if first and second]
        if len(ends) == len(ranges) and any(first.number.digits != second.number.digits for first, second in ends):
            for pair in ends:
                mark_range(*pair)
            _withdraw(joint, as_marks=False)
            columns.remove(joint)


def _holds_references(column: Column) -> bool:
    """Whether it is a column of note or page numbers. Its neighbour's header may reach over it, below its own."""
    narrowest = min(reversed(column.headers), key=lambda header: header.right - header.left, default=None)
    is_named = any(_REFERENCES.fullmatch(header.text) for header in (*column.headers[-1:], narrowest) if header)
    return is_named and all(
        re.fullmatch(r"\(?\d\d?\d?(?:[.,] ?\d\d?)*\)?[a-z]?", f.entry.text) for _, f in column.cells
    )


def _holds_periods(column: Column) -> bool:
    """Whether it gives each row its year, so that a label has a row for each."""
    years = [figure.entry.text for _, figure in column.cells if figure.entry.is_year]
    has_no_other_name = not without_period_and_unit(column.headers[-1].text if column.headers else "")
    return (
        len(years) == len(column.cells) > 1
        and len(set(years)) > 1
        and has_no_other_name
        and not re.search(r"\d{4}", column.text)
    )


def _holds_marks(column: Column, before: Column) -> bool:
    """Whether it is a column of footnote marks such as "(1)", with no header of its own."""
    return (
        column.headers == before.headers[: len(column.headers)]
        and len(column.cells) < len(before.cells)
        and all(re.fullmatch(r"\(\d\)", f.entry.text) and not f.entry.cell.tags for _, f in column.cells)
    )


def _withdraw(column: Column, as_marks: bool) -> None:
    for line, figure in column.cells:
        index = line.figures.index(figure)
        del line.figures[index]
        if as_marks and index:
            line.figures[index - 1].entry.marks += (figure.entry.text.strip("()"),)


def _is_staggered(before: Column, column: Column) -> bool:
    """Whether two columns are one: items in the inner and their subtotals in the outer, under the same headers."""
    rows = {line.row for line, _ in before.cells}
    return column.headers == before.headers and not any(line.row in rows for line, _ in column.cells)


def _mark_differences(columns: list[Column]) -> None:
    """A column with no header of its own is a change if it is the difference of the two before it.

    So is "net" beside "gross" and "allowance", so those two must be for two periods, or a rate of change must follow.
    """
    for index in range(2, len(columns)):
        first, second, column = columns[index - 2 : index + 1]
        if column.text not in ("", second.text):
            continue
        for later, earlier in ((first, second), (second, first)):
            if not _in_most_rows((column, later, earlier), lambda gap, new, old: gap == new - old):
                continue
            rates = [
                rate for rate in columns[index + 1 : index + 2] if _in_most_rows((rate, column, earlier), _is_rate)
            ]
            if rates or (first.text != second.text and is_only_period(first.text) and is_only_period(second.text)):
                for change in (column, *rates):
                    change.change_in = columns.index(later)


def _mark_rates(columns: list[Column]) -> None:
    """A bare column of changes is in percent where that, and no difference, is what the two before it give."""
    for first, second, column in zip(columns, columns[1:], columns[2:], strict=False):
        if not any(f.number.unit or f.number.currency for _, f in column.cells) and column.is_change:
            orders = (column, first, second), (column, second, first)
            if not any(_in_most_rows(order, lambda gap, new, old: abs(gap) == abs(new - old)) for order in orders):
                column.is_rate = any(_in_most_rows(order, _is_growth) for order in orders)


def _is_growth(percent: Decimal, new: Decimal, old: Decimal) -> bool:
    return abs(percent) > 1 and _is_rate(percent, new - old, old)


def _in_most_rows(columns: Sequence[Column], holds: Callable[[Decimal, Decimal, Decimal], bool]) -> bool:
    """Whether three columns' figures are so related, in the rows where none is zero."""
    digits = [{line.row: f.number.digits for line, f in column.cells if f.number.digits} for column in columns]
    results = [holds(*(each[row] for each in digits)) for row in digits[0] if all(row in each for each in digits)]
    return sum(results) >= max(2, 0.7 * len(results))


def _is_rate(percent: Decimal, gap: Decimal, old: Decimal) -> bool:
    return abs(abs(percent) - abs(100 * gap / old)) <= 1
