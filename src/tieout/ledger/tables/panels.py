"""A table's panels: each is a body of lines under one set of column headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tieout.ledger.tables.columns import Column, find_columns, overlap
from tieout.ledger.tables.lines import UNCHANGED, Entry, Line
from tieout.ledger.tables.wording import (
    is_only_period,
    is_only_unit,
    period_pieces,
    without_period_and_unit,
    without_unit,
)

_HEADER_ROWS = 14  # in a longer run of rows without figures, the earlier ones are a table of words
_UNFINISHED = re.compile(r"(?:\b(?:and|or|of|to|for|from|in|on|by|the|with|before|per|under|as|at)|[,&;(-])$")
_ABOUT_DATES = re.compile(r"date|matur|expir|through", re.IGNORECASE)
_ORDINAL = re.compile(r"(first|second|third|fourth|1st|2nd|3rd|4th)(?: ?\(.*\))?", re.IGNORECASE)
_DESCRIPTION = re.compile(rf"(?!\(?(?:see )?notes?\b|{UNCHANGED})[^\d$]*[a-z]{{3}}", re.IGNORECASE)


@dataclass(slots=True)
class Panel:
    corner: list[Line]  # the lines that have words in the stub, beside or above the headers
    header: list[list[Entry]]
    lines: list[Line]
    columns: list[Column]
    is_continued: bool = False  # from the table before it
    resumes: bool = False  # its rows go on from those that a page break cut off

    @property
    def captions(self) -> list[str]:
        """Every text above the body."""
        return [*(line.label for line in self.corner), *(entry.text for row in self.header for entry in row)]

    @property
    def has_references(self) -> bool:
        """Whether the first column is of note numbers: it is bare, and the others are all headed by the same unit."""
        first, *others = self.columns
        units = {column.headers[-1].text if column.headers else "" for column in others}
        is_bare = not first.headers and all(re.fullmatch(r"\d\d?", figure.entry.text) for _, figure in first.cells)
        return is_bare and len(others) > 1 and len(units) == 1 and is_only_unit(units.pop())

    @property
    def banners(self) -> list[str]:
        """The headers that stand over every column, and so say nothing of any one."""
        first, *others = [column for column in self.columns if column.headers] or [Column(0, 0)]
        shared = [header for header in first.headers if all(header in column.headers for column in others)]
        return [header.text for header in shared] if others else []


def read_panels(lines: list[Line]) -> list[Panel]:
    panels: list[Panel] = []
    for heading, body in _runs(lines):
        corner = [line for line in heading if line.label]
        header = [line.entries for line in heading if line.entries]
        if panels and all(len(row) == 1 for row in header) and any(len(row) > 1 for row in panels[-1].header):
            header = _under_banners(panels[-1].header, header)
            corner = corner or panels[-1].corner
        elif panels and header and all(map(_names_only_a_unit, header)):
            header = _dates_of(panels[-1].header) + header
        body = _unwrapped(body)
        _name_quarters(header, body)
        columns = find_columns(header, body)
        _add_descriptions(header, body)
        if columns:
            panels.append(Panel(corner, header, body, columns))
    return panels


def continue_headers(panel: Panel, before: Panel) -> None:
    """A table that goes on from the one before it, with no headers of its own, has the same ones.

    One that is headed only by a unit has the same dates.
    """
    headed = [column for column in panel.columns if column.headers]
    if panel.header and all(map(_names_only_a_unit, panel.header)) and len(headed) == len(before.columns):
        for column, above in zip(headed, before.columns, strict=True):
            column.headers = [entry for row in _dates_of([above.headers]) for entry in row] + column.headers
    if not panel.header and len(panel.columns) == len(before.columns):
        panel.header, panel.is_continued = before.header, True
        for column, above in zip(panel.columns, before.columns, strict=True):
            column.headers = above.headers


def is_headed_alike(panel: Panel, before: Panel) -> bool:
    """Whether it has the other's headers and corner, or has taken them over."""
    return panel.is_continued or (bool(panel.header) and panel.captions == before.captions)


def _runs(lines: list[Line]) -> Iterator[tuple[list[Line], list[Line]]]:
    """Each run of header lines, with the body under it."""
    heading: list[Line] = []
    body: list[Line] = []
    has_figures = False
    has_labels = any(line.label and line.figures for line in lines)
    for line in lines:
        texts = [entry.text for entry in line.entries]
        is_repeated = len(texts) > 1 and any(texts == [entry.text for entry in above.entries] for above in heading)
        if is_repeated or _is_header(line, has_figures, has_labels):
            if has_figures:
                end = max(index for index, above in enumerate(body) if above.entries) + 1
                yield heading, body[:end]
                heading, body, has_figures = [], body[end:], False
            heading = [*heading, *body, line][-_HEADER_ROWS:]
            body = []
        elif not body and not line.entries and is_only_unit(line.label):
            heading.append(line)
        else:
            body.append(line)
            has_figures = has_figures or bool(line.figures)
    if has_figures:
        yield heading, body


def _is_header(line: Line, in_body: bool, has_labels: bool) -> bool:
    entries = line.entries
    if not entries or any(entry.cell.tags for entry in entries):
        return False
    is_blank = not line.label or is_only_unit(line.label)
    if any(not figure.entry.is_year for figure in line.figures):
        # Products and terms can have numbers for names.
        are_names = all(figure.entry.text.isalnum() for figure in line.figures) and len(entries) > 1 and has_labels
        return is_blank and not in_body and (are_names or len(entries) > 2 * len(line.figures))
    if not in_body:
        return True
    if is_blank:
        return len(entries) > 1 or bool(line.figures) or not re.match(r"\$?\d[\d.,]* ?(?:%|-|–|to)", entries[0].text)
    if line.figures:
        return len({figure.entry.text for figure in line.figures}) > 1 and not _ABOUT_DATES.search(line.label)
    dated = [entry for entry in entries if is_only_period(entry.text) and re.search(r"\d{4}|nded", entry.text)]
    if is_only_period(line.label) or all(entry.cell.bold for entry in entries):
        return not any(re.match(r"[\d$]", entry.text) for entry in entries if entry not in dated)
    return len(dated) == len(entries) > 1 and not _ABOUT_DATES.search(line.label)


def _under_banners(header: list[list[Entry]], banners: list[list[Entry]]) -> list[list[Entry]]:
    """A banner across the body keeps the columns above it, and replaces the last banner of its kind."""
    kinds = {_banner_kind(row[0].text) for row in banners}
    return [row for row in header if len(row) > 1 or _banner_kind(row[0].text) not in kinds] + banners


def _names_only_a_unit(row: list[Entry]) -> bool:
    """The same words over each column, such as "Cents", cannot tell the columns apart: the dates above still do."""
    return len(row) > 1 and len({entry.text for entry in row}) == 1 and not period_pieces(row[0].text)


def _dates_of(header: list[list[Entry]]) -> list[list[Entry]]:
    rows = ([replace(e, text=without_unit(e.text)) for e in row if is_only_period(e.text)] for row in header)
    return [row for row in rows if row]


def _banner_kind(text: str) -> str:
    if pieces := period_pieces(text):
        return "year" if any(piece.clues[0].year for piece in pieces) else "length"
    return "words" if without_period_and_unit(text) else "unit"


def _unwrapped(body: list[Line]) -> list[Line]:
    """Join each label that is printed over several rows."""
    has_capitals = any(line.label[:1].isupper() for line in body)
    lines: list[Line] = []
    for line in body:
        if lines and _runs_on(lines[-1], line, has_capitals):
            above = lines.pop()
            line.label, line.indent = f"{above.label} {line.label}".strip(), above.indent
            line.marks, line.after_gap = above.marks + line.marks, above.after_gap
        lines.append(line)
    return lines


def _runs_on(above: Line, line: Line, has_capitals: bool) -> bool:
    if above.entries or line.after_gap or above.label.endswith(":") or is_only_period(above.label):
        return False
    is_open = above.label.count("(") > above.label.count(")") or _UNFINISHED.search(above.label)
    return bool(is_open or not line.label or (has_capitals and re.match(r"[a-z]+\b", line.label)))


def _name_quarters(header: list[list[Entry]], body: list[Line]) -> None:
    """Columns or rows called First, Second and Third are quarters."""
    for row in header:
        named = [entry for entry in row if _ORDINAL.fullmatch(entry.text)]
        is_told_below = any(
            re.match(r"(?i)quarter|qtr", entry.text) for below in header[header.index(row) + 1 :] for entry in below
        )
        for entry in named if len(named) > 2 and not is_told_below else ():
            entry.text += " quarter"
    ordinals = [(line, match[1]) for line in body if (match := _ORDINAL.fullmatch(line.label))]
    for line, ordinal in ordinals if len(ordinals) > 2 else ():
        line.when = f"{ordinal} quarter"


def _add_descriptions(header: list[list[Entry]], body: list[Line]) -> None:
    """Words between a label and its figures tell rows of the same label apart. A blank label repeats the last."""
    name = ""
    for line in body:
        name = line.label or name
        if not line.figures:
            continue
        figures = [figure.entry for figure in line.figures]
        words = [entry for entry in line.entries if not entry.number and entry not in figures]
        first = figures[0].left
        naming = [entry for entry in words if entry.left < first and _DESCRIPTION.match(entry.text)]
        if naming or line.when:
            line.label = ", ".join(filter(None, (name, *(entry.text for entry in naming))))
        remarks = (_remark(entry, header) for entry in words if entry not in naming and len(entry.text) < 120)
        line.remarks = tuple(remark for remark in remarks if not re.match(r"(?i)notes?\b", remark))


def _remark(entry: Entry, header: list[list[Entry]]) -> str:
    """Such as "Maturity: August 2054"."""
    above = [other.text for row in header if len(row) > 1 for other in row if overlap(other, entry) > 0]
    return f"{' '.join(above)}: {entry.text}" if above else entry.text
