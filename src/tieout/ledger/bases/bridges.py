"""Bridges: a figure, the adjustments to it, and what they make of it. They run down the rows or across the columns."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.ledger.bases.grid import Amount, Grid, Strip, foots, is_telling
from tieout.ledger.bases.words import name_of, says

_MOST_STEPS = 24
_RECONCILES = re.compile(r"non[- –]{0,2}(?:gaap|ifrs)|alternative performance", re.IGNORECASE)
_RESULT = re.compile(
    r"income|earnings|loss|profit|margin|ratio|return|revenue|sales|expense|cost|equity|book value|cash|rate|assets"
    r"|eps|share|total|ebit|research|administrative|basic|diluted|\d{4}\W*$",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"(?:sub-?)?total\b", re.IGNORECASE)
_DEDUCTED = re.compile(r"(?:less|deduct|minus|subtract)\b", re.IGNORECASE)


def mark_restatement(grid: Grid) -> None:
    """Beside a restated column, the "reported" one is superseded and those between them are changes."""
    columns = list(grid.columns.values())
    if not any(column.senses & {"reported", "previously_reported", "adjusted"} for column in columns):
        return
    if says(grid.surroundings, "restatement") and not _RECONCILES.search(grid.surroundings):
        for column in columns:
            if re.search(r"(?i)\bas adjusted|^adjusted$", column.first.qualifier or column.text):
                column.senses = (column.senses - {"adjusted"}) | {"restated"}
    start = None
    for index, column in enumerate(columns):
        if column.senses & {"reported", "previously_reported"}:
            start = index
        elif "restated" in column.senses and start is not None:
            if columns[start].first.period == column.first.period:
                columns[start].senses.add("previously_reported")
                for between in columns[start + 1 : index]:
                    between.form = "change"
            start = None
    if any(column.senses & {"previously_reported", "pro_forma"} for column in columns):
        for column in columns:
            if "adjustment" in column.senses and not column.senses & {"previously_reported", "restated"}:
                column.form = "change"


def mark_bridges(grid: Grid, printed: set[Amount]) -> Iterator[str]:
    """Marks the ends and steps of each bridge to or from an adjusted figure. `printed` are the statements' amounts.

    Yields the names of the measures that only their bridge shows to be adjusted.
    """
    announced = bool(_RECONCILES.search(grid.surroundings))
    for strips in (list(grid.rows.values()), list(grid.columns.values())):
        if not announced and not any("adjusted" in strip.senses for strip in strips):
            continue
        for index, end in enumerate(strips):
            before = strips[max(0, index - _MOST_STEPS) : index]
            is_named = "adjusted" in end.senses and "adjustment" not in end.senses
            if not (is_named or announced or "reported" in end.senses) or not (bridge := _bridge_to(end, before)):
                continue
            start, *steps = bridge
            if not is_named and _is_reported(end, printed):
                if "adjusted" not in start.senses:
                    continue
            elif not is_named:
                if not (_is_reported(start, printed) or "adjusted" in start.senses) or "adjustment" in end.senses:
                    continue
                end.senses.add("adjusted")
                yield name_of(end.text)
            for outer in (start, end):
                outer.senses |= {"bridged"} if "adjusted" in outer.senses else {"bridged", "reported"}
            for step in steps:
                _mark_step(step, printed)


def _is_reported(strip: Strip, printed: set[Amount]) -> bool:
    return "adjusted" not in strip.senses and ("reported" in strip.senses or strip.is_among(printed))


def _mark_step(step: Strip, printed: set[Amount]) -> None:
    """A step is the difference that an adjustment makes, unless it is a figure in its own right."""
    if _is_reported(step, printed):
        step.senses.add("reported")
    elif "adjusted" not in step.senses or "adjustment" in step.senses:
        step.senses.add("adjusted")
        step.form = "change"


def _bridge_to(end: Strip, before: Sequence[Strip]) -> Sequence[Strip]:
    """The shortest run of strips that adds up to `end`, in most of the places where that can be tried."""
    places = [place for place, fact in end.cells.items() if is_telling(fact)] or list(end.cells)
    for first in reversed(range(len(before) - 1)):
        start, steps = before[first], before[first + 1 :]
        if not (start.senses & {"reported", "adjusted"} or is_a_result(start.text)):
            continue  # a list of parts, such as the notes that make up net debt, has no start
        tried = [
            place
            for place in places[:4]
            if place in start.cells and start.cells[place].value and start.cells[place].value != end.cells[place].value
        ]
        if tried and 2 * sum(_leads(start.cells[at], steps, at, end.cells[at]) for at in tried) > len(tried):
            return before[first:]
    return ()


def _leads(start: Fact, steps: Sequence[Strip], place: int, end: Fact) -> bool:
    if start.unit != end.unit or start.end != end.end:
        return False
    cells = [step.cells[place] for step in steps if place in step.cells]
    cells = [cell for cell in cells if cell.unit == end.unit]
    parts = [cell for cell in cells if not is_a_subtotal(cell.label)] or cells
    readings = ([part.value for part in parts], [-part.value for part in parts], list(map(_as_worded, parts)))
    return any(foots((start.value, *reading), end) for reading in readings)


def _as_worded(fact: Fact) -> Decimal:
    return -fact.value if is_deducted(fact) else fact.value


def is_deducted(step: Fact) -> bool:
    return any(map(_DEDUCTED.match, (step.label, *step.path[-1:])))


def is_a_result(label: str) -> bool:
    """Whether a bridge may start or end at a figure of that name."""
    return bool(_RESULT.search(label))


def is_a_subtotal(label: str) -> bool:
    return bool(_SUBTOTAL.match(label))
