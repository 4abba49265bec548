"""Find the tables among lines of plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.document import Block, Cell, Place, Row
from tieout.read.outline import Draft, is_statement_title
from tieout.read.sheet import row_of, sheet_drafts, table_draft
from tieout.read.text import aligned, pasted
from tieout.read.text.markdown import plain
from tieout.read.text.tokens import Line, line_of

MAX_LABEL_LINES = 7  # between two lines with figures, in one table
MAX_LABEL_CHARS = 220

_DIVIDER = re.compile(r"[|:+= -]{3,}")
_PIPE = re.compile(r"(?<!\\)\|")
_QUOTED = re.compile(r'(?<![^\t])"(?=[^"\t]*,)([^"\t]*)"(?![^\t])')  # as Excel saves a field that has a comma

Item = Line | Draft


def with_tables(lines: Sequence[Line], place: Place) -> Iterator[Item]:
    """The lines, with each table's replaced by the table. `place` gives the page and the anchors' prefix."""
    for separator, group in groupby(lines, _separator):
        run = list(group)
        if separator and len(run) > 1:
            yield from _piped(run, place) if separator == "|" else _tabbed(run, place)
        else:
            yield from _by_figures(run, place)


def _separator(line: Line) -> str:
    if "|" in line.raw or line.raw.startswith(("+--", "+==")):
        return "|"
    return "\t" if "\t" in line.raw else ""


def _tabbed(lines: Sequence[Line], place: Place) -> Sequence[Item]:
    bare = [line_of(line.number, _QUOTED.sub(r"\1", line.raw)) if '"' in line.raw else line for line in lines]
    if not any(line.figures for line in bare):
        return lines
    return sheet_drafts([row_of(line.raw.split("\t"), f"{place.anchor}l{line.number}", place.page) for line in bare])


def _piped(lines: Sequence[Line], place: Place) -> Sequence[Item]:
    is_framed = all(line.raw.lstrip().startswith(("|", "+")) for line in lines)
    rows = [
        _piped_row(line, is_framed, place) for line in lines if not ("--" in line.raw and _DIVIDER.fullmatch(line.raw))
    ]
    return [table_draft(rows)] if any(rows) else []


def _piped_row(line: Line, is_framed: bool, place: Place) -> Row:
    fields = _PIPE.split(line.raw.strip()[1:] if is_framed else line.raw)
    # Spaces only pad a Markdown cell, so that an indent has to be written as entities.
    contents = [plain(field.strip(" ")) for field in fields]
    cells: list[Cell] = []
    for cell in row_of([content.text for content in contents], f"{place.anchor}l{line.number}", place.page):
        spot = replace(cell.place, shifts=contents[cell.left].shifts)
        cells.append(replace(cell, place=spot, bold=fields[cell.left].strip().endswith("**")))
    return tuple(cells)


def _by_figures(lines: Sequence[Line], place: Place) -> Iterator[Item]:
    done = 0
    for start, end in _regions(lines):
        above, body = lines[done:start], lines[start:end]
        if columns := aligned.columns_of(body):
            kept, drafts = _aligned(above, body, columns, place)
        else:
            kept, drafts = _pasted(above, body, place)
        yield from kept
        yield from drafts
        done = end
    yield from lines[done:]


def _regions(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Each stretch from a table's first line with figures to its last."""
    found: list[int] = []
    labels = years = 0
    for index, line in enumerate([*lines, None]):
        if line and _is_row(line, bool(found)):
            found.append(index)
            labels = years = 0
            continue
        if line and line.label and not aligned.is_rule(line.raw):
            labels += 1
            years += len(re.findall(r"\d{4}", line.label)) if pasted.is_dates(line) else 0
        if line is None or labels > MAX_LABEL_LINES or years > 1 or _is_prose(line):
            # A lone number after the last row is the page's.
            if len(found) > 2 and re.fullmatch(r"\d{1,3}", lines[found[-1]].raw.strip()) and _is_apart(lines, found):
                found.pop()
            if sum(len(lines[row].figures) for row in found) > 1 and _has_rows(lines, found):
                yield found[0], found[-1] + 1
            found, labels, years = [], 0, 0


def _is_apart(lines: Sequence[Line], found: Sequence[int]) -> bool:
    return any(line.label.endswith(".") for line in lines[found[-2] + 1 : found[-1]])


def _has_rows(lines: Sequence[Line], found: Sequence[int]) -> bool:
    """A single line of figures is a table only under a line of dates."""
    return len(found) > 1 or any(map(pasted.is_dates, lines[max(found[0] - 3, 0) : found[0]]))


def _is_row(line: Line, is_inside: bool) -> bool:
    if not line.figures or aligned.is_rule(line.raw) or len(line.label) > MAX_LABEL_CHARS:
        return False
    is_set_apart = "  " in line.raw.strip() or "..." in line.raw
    return is_inside or is_set_apart or len(line.figures) > 1 or len(line.label) < 50


def _is_prose(line: Line) -> bool:
    is_sentence = line.label.endswith(".") and len(line.label.split()) > 5
    return (
        is_sentence or len(line.label) > MAX_LABEL_CHARS or line.label.startswith("#") or is_statement_title(line.label)
    )


def _aligned(
    above: Sequence[Line], body: Sequence[Line], columns: Sequence[aligned.Extent], place: Place
) -> tuple[Sequence[Line], list[Draft]]:
    def is_header(index: int) -> bool:
        return aligned.is_header(above[index], columns) and not _is_prose(above[index])

    nearby = range(len(above) - 1, max(len(above) - 2 * MAX_LABEL_LINES, 0) - 1, -1)
    stop = next((index for index in nearby if is_header(index) or _is_prose(above[index])), None)
    start = end = stop + 1 if stop is not None and is_header(stop) else len(above)
    while start and end and is_header(start - 1):
        start -= 1
    rows = aligned.aligned_rows(above[start:end], [*above[end:], *body], columns, place)
    return above[:start], [_table(rows, body[0], place)]


def _pasted(above: Sequence[Line], body: Sequence[Line], place: Place) -> tuple[Sequence[Line], list[Draft]]:
    printed = [index for index, line in enumerate(above) if line.label and not aligned.is_rule(line.raw)]
    table = pasted.pasted_table([above[index] for index in printed], body, place)
    strays = [
        Draft(Block("paragraph", " ".join([entry.label, *entry.figures]).strip(), _at(place, entry.line)))
        for entry in table.strays
    ]
    kept = above[: printed[-table.lines_above]] if table.lines_above else above
    return kept, [_table(table.rows, body[0], place), *strays]


def _table(rows: Sequence[Row], first: Line, place: Place) -> Draft:
    return Draft(Block("table", "", replace(place, anchor=f"{place.anchor}l{first.number}g"), rows=tuple(rows)))


def _at(place: Place, line: int) -> Place:
    return replace(place, anchor=f"{place.anchor}l{line}")
