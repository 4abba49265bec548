"""A table's panels: each is a body of lines under one set of column headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tieout.ledger.clues import find_pieces
from tieout.ledger.tables.lines import Entry, Line
from tieout.ledger.tables.wording import is_only_period, is_only_unit, without_period_and_unit

_REFERENCE_COLUMN = re.compile(
    r"\(?(?:notes?|note (?:no|ref)\.?|refs?\.?|reference|pages?|page no\.?|schedule)\)?", re.I
)
_UNFINISHED = re.compile(r"(?:\b(?:and|or|of|to|for|from|in|on|by|the|with|before|per|net of|under)|[,&;-])$")


@dataclass(slots=True)
class Column:
    left: int
    right: int
    headers: list[Entry] = field(default_factory=list)  # from top to bottom

    @property
    def text(self) -> str:
        return " ".join(header.text for header in self.headers)


@dataclass(slots=True)
class Panel:
    corner: list[str]  # what is written in the stub beside and above the headers
    header: list[list[Entry]]
    lines: list[Line] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    marks: tuple[str, ...] = ()

    @property
    def captions(self) -> list[str]:
        """Every text above the body."""
        return [*self.corner, *(entry.text for row in self.header for entry in row)]


def read_panels(lines: list[Line]) -> list[Panel]:
    panels: list[Panel] = []
    for heading, body in _runs(lines):
        panel = _panel(heading, panels[-1] if panels else None)
        panel.lines += _unwrapped(body)
        _find_columns(panel)
        _head_columns(panel)
        _drop_references(panel)
        panels.append(panel)
    return panels


def _runs(lines: list[Line]) -> Iterator[tuple[list[Line], list[Line]]]:
    """Each run of header lines, with the body under it."""
    heading: list[Line] = []
    body: list[Line] = []
    has_figures = False
    for line in lines:
        if _is_header(line, has_figures):
            if has_figures:
                end = max(index for index, above in enumerate(body) if above.entries) + 1
                yield heading, body[:end]
                heading, body, has_figures = [], body[end:], False
            heading += [*body, line]
            body = []
        elif not body and not line.entries and is_only_unit(line.label):
            heading.append(line)
        else:
            body.append(line)
            has_figures = has_figures or bool(line.figures)
    if has_figures:
        yield heading, body


def _is_header(line: Line, in_body: bool) -> bool:
    figures = line.figures
    if not line.entries or any(entry.cell.tags for entry in figures):
        return False
    if any(not entry.is_year for entry in figures):
        words = len(line.entries) - len(figures)
        is_units = all(is_only_unit(entry.text) for entry in line.entries)
        return is_units or (not in_body and not line.label and words > len(figures))
    if not in_body or not line.label or is_only_unit(line.label):
        return True
    if figures:
        years = {entry.text for entry in figures}
        return len(years) > 1 and not re.search(r"matur|expir|through", line.label, re.IGNORECASE)
    dated = [entry for entry in line.entries if is_only_period(entry.text) and re.search(r"\d{4}|nded", entry.text)]
    if is_only_period(line.label) or all(entry.cell.bold for entry in line.entries):
        return not any(re.match(r"[\d$]", entry.text) for entry in line.entries if entry not in dated)
    return len(dated) == len(line.entries) > 1 and not re.search(r"date|matur|expir", line.label, re.IGNORECASE)


def _panel(heading: list[Line], before: Panel | None) -> Panel:
    corner = [line.label for line in heading if line.label]
    panel = Panel(corner, [line.entries for line in heading if line.entries])
    panel.marks = tuple(mark for line in heading for mark in line.marks)
    if before and all(len(row) == 1 for row in panel.header) and any(len(row) > 1 for row in before.header):
        # A banner across the body keeps the columns above it, and replaces the last banner of its kind.
        kinds = {_banner_kind(row[0].text) for row in panel.header}
        kept = [row for row in before.header if len(row) > 1 or _banner_kind(row[0].text) not in kinds]
        panel.header = kept + panel.header
        panel.corner = corner or before.corner
    return panel


def _banner_kind(text: str) -> str:
    if pieces := find_pieces(text):
        return "year" if any(clue.year for piece in pieces for clue in piece.clues) else "length"
    return "words" if without_period_and_unit(text) else "unit"


def _unwrapped(body: list[Line]) -> list[Line]:
    """Join each label that is printed over several rows."""
    has_capitals = any(line.label[:1].isupper() for line in body)
    lines: list[Line] = []
    for line in body:
        above = lines[-1] if lines and not lines[-1].entries and not lines[-1].label.endswith(":") else None
        runs_on = has_capitals and re.match(r"[a-z]+\b", line.label)
        if above and not line.after_gap and (runs_on or _UNFINISHED.search(above.label) or not line.label):
            line.label, line.indent = f"{above.label} {line.label}".strip(), above.indent
            line.marks, line.after_gap = above.marks + line.marks, above.after_gap
            lines.pop()
        lines.append(line)
    return lines


def _overlap(one: Entry | Column, other: Entry | Column) -> int:
    """How many grid columns two things share; below zero, how far apart they are."""
    return min(one.right, other.right) - max(one.left, other.left)


def _find_columns(panel: Panel) -> None:
    rows = [line.figures for line in panel.lines]
    spans = sorted(
        {(entry.left, entry.right) for row in rows for entry in row}, key=lambda span: (span[1] - span[0], span)
    )
    columns: list[Column] = []
    for span in spans:
        candidate = Column(*span)
        if all(_overlap(candidate, column) <= 0 for column in columns):
            columns.append(candidate)
    columns.sort(key=lambda column: column.left)
    places = {
        span: max(range(len(columns)), key=lambda index: (_overlap(Column(*span), columns[index]), index))
        for span in spans
    }
    for row in rows:
        for entry in row:
            entry.column = places[entry.left, entry.right]
    panel.columns = columns


def _head_columns(panel: Panel) -> None:
    columns = panel.columns
    words = [entry for line in panel.lines for entry in line.entries if not entry.number]
    for row in reversed(panel.header):
        covered = [[column for column in columns if _overlap(entry, column) > 0] for entry in row]
        if all(len(under) <= 1 for under in covered):
            covered = _spread(row, columns) or covered
        taken = {id(column) for under in covered for column in under}
        for entry, under in zip(row, covered, strict=True):
            if not under and not any(_overlap(entry, word) > 0 for word in words):
                # A header may stand over the column of currency signs, beside its figures.
                under = [column for column in columns if id(column) not in taken and column.left == entry.right]
            for column in under:
                column.headers.insert(0, entry)


def _spread(row: list[Entry], columns: list[Column]) -> list[list[Column]] | None:
    """Where a format has lost its spans, give each header one repeat of the headers below it."""
    groups: list[list[Column]] = [[]]
    for column in columns:
        if groups[-1] and column.text and column.text == groups[-1][0].text:
            groups.append([])
        groups[-1].append(column)
    if len(groups) == len(row) > 1:
        return groups
    if len(columns) > len(row) > 1 and len(columns) % len(row) == 0 and all(is_only_period(e.text) for e in row):
        size = len(columns) // len(row)
        if all(column.text for column in columns) and not any(find_pieces(column.text) for column in columns):
            return [columns[start : start + size] for start in range(0, len(columns), size)]
    if len(row) == 1 and len(columns) > 1 and all(is_only_period(column.text) for column in columns):
        return [columns]
    return None


def _drop_references(panel: Panel) -> None:
    """Note numbers, page numbers and footnote marks in a column of their own are not figures."""
    for index, column in enumerate(panel.columns):
        entries = [(line, entry) for line in panel.lines for entry in line.figures if entry.column == index]
        named = bool(column.headers) and _REFERENCE_COLUMN.fullmatch(column.headers[-1].text)
        beside = panel.columns[index - 1].headers if index else None
        are_marks = (
            beside is not None
            and column.headers == beside[: len(column.headers)]
            and all(re.fullmatch(r"\(\d\)", entry.text) and not entry.cell.tags for _, entry in entries)
            and len(entries) < sum(bool(line.figures) for line in panel.lines)
        )
        if are_marks or (named and all(len(entry.text) <= 6 and "$" not in entry.text for _, entry in entries)):
            for line, entry in entries:
                entry.number = None
                line.marks += (entry.text[1],) if are_marks else ()
