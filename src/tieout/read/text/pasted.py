"""A table that lost its columns when it was copied: one cell a line, or a row a line with single spaces."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.document import Cell, Place, Row
from tieout.read.outline import is_statement_title, is_subtitle
from tieout.read.text.aligned import is_rule
from tieout.read.text.tokens import MONTH, Line

MAX_HEADER_LINES = 40

_LENGTH = re.compile(
    r"(?:for (?:the|each of the) )?(?:(?:\w{1,12}(?:-\w{1,6})?[ -](?:months?|weeks?)|(?:fiscal )?(?:years?|quarters?))"
    r"(?: periods?)? end(?:ed|ing))|as (?:of|at)\b",
    re.I,
)
_DAY = re.compile(rf"\b{MONTH} ?\d{{1,2}}\b,?|\b\d{{1,2}} {MONTH}", re.I)
_YEAR = re.compile(
    r"(?:\b(?:[QH][1-4]|fiscal) |\b(?:FY ?)?)(?:19|20)\d\d(?!\d)|\b\d{1,2}/\d{1,2}/(?:\d\d){1,2}\b", re.I
)
_CHANGE = re.compile(r"(?:[%$] ?|percent(?:age)? )?(?:change|variance|growth|increase|decrease)\b.{0,14}", re.I)
_NOTE_NUMBER = re.compile(r"\d{1,2}")


class Entry(NamedTuple):
    """A label, and the figures that follow it."""

    line: int
    label: str
    figures: list[str]


class Pasted(NamedTuple):
    lines_above: int  # how many of the lines above the first figure it takes
    rows: list[Row]
    strays: list[Entry]  # rows with too few figures to tell their columns


def is_dates(line: Line) -> bool:
    """Whether a line holds only periods, as a header does."""
    words = _YEAR.sub("", _DAY.sub("", _LENGTH.sub("", line.label)))
    return words != line.label and not line.figures and not words.strip(" ,*")


def pasted_table(above: Sequence[Line], body: Sequence[Line], place: Place) -> Pasted:
    """`body` runs from the first figure to the last; the header and first label are at the end of `above`."""
    counts = Counter(len(entry.figures) for entry in _entries(body) if entry.figures)
    width = max(counts, key=lambda count: (counts[count], count))
    above = above[-MAX_HEADER_LINES:]
    labelled = len(above) - (0 if body[0].label else 1)
    start, end, headers = _dated_header(above[:labelled], width) or _worded_header(above[:labelled], width)
    rows = [
        tuple(
            _cell(text, 2 + index * width // len(texts), place, f"l{above[start].number}h{depth}", width // len(texts))
            for index, text in enumerate(texts)
        )
        for depth, texts in enumerate(headers)
    ]
    if corner := _corner(above[start:end], headers):
        rows[-1] = (_cell(corner, 0, place, f"l{above[start].number}h"), *rows[-1])
    strays = []
    for entry in _entries([*above[end:], *body]):
        if width > 1 and entry.figures in (["–"], ["—"], ["-"]):  # it ends a heading, as a colon would
            rows += _rows(entry._replace(figures=[]), width, place)
        elif 0 < len(entry.figures) < width:
            strays.append(entry)
        else:
            rows += _rows(entry, width, place)
    return Pasted(len(above) - min(start, end), rows, strays)


def _corner(lines: Sequence[Line], headers: Sequence[Sequence[str]]) -> str:
    """The header's words that belong to no column, such as its scale."""
    text = " ".join(line.label for line in lines)
    for header in (header for row in headers for header in row):
        text = text.replace(header, "", 1)
    return " ".join(word for word in text.split() if word.strip(",") not in ("", "and", "Note", "Notes"))


def _entries(lines: Sequence[Line]) -> list[Entry]:
    entries: list[Entry] = []
    for line in lines:
        if is_rule(line.raw) or not (line.label or line.figures):
            continue
        last = entries[-1] if entries else None
        if last and not line.label:
            last.figures.extend(line.figures)
        elif last and not last.figures and _wraps(last.label, line.label):
            entries[-1] = Entry(last.line, f"{last.label} {line.label}", list(line.figures))
        else:
            entries.append(Entry(line.number, line.label, list(line.figures)))
    return entries


def _wraps(first: str, rest: str) -> bool:
    is_open = first.endswith((",", " and", " of", " to", " for", " in", " from", " by"))
    return is_open or (rest[0].islower() and not first.endswith(":") and not first.islower())


def _rows(entry: Entry, width: int, place: Place) -> Iterator[Row]:
    """A row, and an unlabelled row for each further set of figures. Those left over end the label."""
    extra = len(entry.figures) % width
    label, figures = [entry.label, *entry.figures[:extra]], entry.figures[extra:]
    anchor = f"l{entry.line}"
    note = [_cell(label.pop(), 1, place, anchor)] if extra == 1 and _NOTE_NUMBER.fullmatch(label[-1]) else []
    text = " ".join(label).strip()
    first = [_cell(text, 0, place, anchor), *note] if text else note
    for start in range(0, len(figures) or 1, width):
        cells = [
            _cell(figure, 2 + index, place, f"{anchor}r{start}")
            for index, figure in enumerate(figures[start : start + width])
        ]
        yield (*(() if start else first), *cells)


def _cell(text: str, column: int, place: Place, anchor: str, span: int = 1) -> Cell:
    return Cell(text, column, column + span, replace(place, anchor=f"{place.anchor}{anchor}k{column}"))


def _dated_header(lines: Sequence[Line], width: int) -> tuple[int, int, list[list[str]]] | None:
    """The lines that name the columns' periods, and a row of headers for each part of a period that they give."""
    dated = [index for index, line in enumerate(lines) if _YEAR.search(line.label)]
    if not dated:
        return None
    # An opening balance's label may hold a year too, so a line of nothing but dates is preferred.
    end = max((index for index in dated if is_dates(lines[index])), default=dated[-1]) + 1
    while end < len(lines) and _CHANGE.fullmatch(lines[end].label):
        end += 1
    start, leaves = end, list[str]()
    for index in range(end - 1, -1, -1):
        if len(leaves) >= width or is_statement_title(lines[index].label):
            break
        if found := _leaves(lines[index].label):
            start, leaves = index, found + leaves
    # Each period may head several columns, such as an amount and its share of sales.
    if len(leaves) != width and (len(leaves) < 2 or width % len(leaves)):
        return None
    while start and _is_upper_header(lines[start - 1]):
        start -= 1
    while not any(pattern.search(lines[start].label) for pattern in (_LENGTH, _DAY, _YEAR, _CHANGE)):
        start += 1
    text = " ".join(line.label for line in lines[start:end])
    uppers = [pattern.findall(text) for pattern in (_LENGTH, _DAY)]
    return start, end, [*(texts for texts in uppers if texts and width % len(texts) == 0), leaves]


def _leaves(label: str) -> list[str]:
    years = list(_YEAR.finditer(label))
    change = _CHANGE.fullmatch(label[years[-1].end() :].strip() if years else label)
    return [year[0] for year in years] + ([change[0]] if change else [])


def _is_upper_header(line: Line) -> bool:
    is_period = bool(_LENGTH.search(line.label) or _DAY.search(line.label)) and len(line.label) < 100
    is_aside = is_subtitle(line.label) or line.label.lower() in ("note", "notes")
    return (is_period or is_aside) and not _YEAR.search(line.label) and not is_statement_title(line.label)


def _worded_header(lines: Sequence[Line], width: int) -> tuple[int, int, list[list[str]]]:
    """Without periods, the last short lines are the headers, if there are just enough for the columns."""
    end = len(lines)
    while end and lines[end - 1].label.endswith(":"):
        end -= 1
    start = end
    while start and len(lines[start - 1].label) < 40 and not lines[start - 1].label.endswith((".", ":")):
        if is_subtitle(lines[start - 1].label) and lines[start - 1].label.startswith("("):
            break
        start -= 1
    if width > 1 and width <= end - start <= width + 1:
        return end - width, end, [[line.label for line in lines[end - width : end]]]
    return end, end, []
