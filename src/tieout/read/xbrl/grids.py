"""Tagged figures to a grid, with a column for each period."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from tieout.core.document import Axes, Cell, Place, Row, Tag
from tieout.core.period import Period
from tieout.read import limits

INDENT_POINTS = 9
_MONTHS = {3: "Three months", 6: "Six months", 9: "Nine months", 12: "Year"}
_DAY = timedelta(days=1)


class Figure(NamedTuple):
    text: str
    place: Place
    tag: Tag


class Entry(NamedTuple):
    """A label with its figures. One with none is a heading."""

    label: str
    figures: Sequence[Figure] = ()
    depth: int = 0


def grid_of(entries: Sequence[Entry], corner: str, place: Place, name_member: Callable[[str], str]) -> tuple[Row, ...]:
    """The whole company's rows come first. Those of each part follow, under its name."""
    columns = _Columns(entries)
    parts: dict[Axes, list[Entry]] = {(): []}
    for entry in entries:
        by_part: dict[Axes, list[Figure]] = {} if entry.figures else {(): []}
        for figure in entry.figures:
            by_part.setdefault(figure.tag.members, []).append(figure)
        for members, figures in by_part.items():
            parts.setdefault(members, []).append(Entry(entry.label, figures, 1 if members else entry.depth))
    laid = list(_without_empty_headings(parts.pop(())))
    for members, own in parts.items():
        laid += [Entry(", ".join(name_member(member) for _, member in members)), *own]

    def words(text: str, row: int, column: int, depth: int = 0) -> Cell:
        where = replace(place, anchor=f"{place.anchor}r{row}k{column}")
        return Cell(text, column, column + 1, where, INDENT_POINTS * depth)

    header = [words(text, 0, column) for column, text in enumerate([corner, *map(_header, columns.numbers)]) if text]
    body = ((words(each.label, row, 0, each.depth), *columns.cells(each.figures)) for row, each in enumerate(laid, 1))
    return (tuple(header), *body)


class _Columns:
    """Among flows, a balance stands under the period that it closes or opens."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        periods = {figure.tag.period for entry in entries for figure in entry.figures}
        flows = sorted((period for period in periods if period.start), key=_order)
        self._closed = {flow.end: flow for flow in flows}
        self._opened = {flow.start - _DAY: flow for flow in flows if flow.start and flow.start.year > 1}
        balances = [p for p in periods if not p.start and p.end not in self._closed and p.end not in self._opened]
        self.numbers = {period: n for n, period in enumerate([*flows, *sorted(balances, key=_order)], 1)}
        limits.require_within(len(self.numbers), limits.MAX_COLUMNS, "columns in a table")

    def cells(self, figures: Sequence[Figure]) -> list[Cell]:
        is_opening = all(figure.tag.period.end in self._opened for figure in figures)
        cells: dict[int, Cell] = {}
        for text, place, tag in figures:
            opened, closed = self._opened.get(tag.period.end), self._closed.get(tag.period.end)
            flow = None if tag.period.start else opened if is_opening else closed or opened
            column = self.numbers[flow or tag.period]
            cells.setdefault(column, Cell(text, column, column + 1, place, tags=(tag,)))
        return [cells[column] for column in sorted(cells)]


def _without_empty_headings(entries: Sequence[Entry]) -> Iterator[Entry]:
    kept: list[Entry] = []
    for entry in reversed(entries):
        if entry.figures or (kept and (kept[-1].figures or kept[-1].depth > entry.depth)):
            kept.append(entry)
    return reversed(kept)


def _months(period: Period) -> int:
    return round(period.days * 12 / 365.25)


def _order(period: Period) -> tuple[int, int, int]:
    return _months(period), -period.end.toordinal(), period.days


def _header(period: Period) -> str:
    end = f"{period.end:%B} {period.end.day}, {period.end.year}"
    if period.start is None:
        return end
    length = _MONTHS.get(_months(period))
    return f"{length} ended {end}" if length else f"{period.start:%B} {period.start.day}, {period.start.year} to {end}"
