"""A table with a row for each period is a statement on its side. It is turned, so that its periods head columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.core.document import Cell, Row
from tieout.read.period_names import spelt
from tieout.read.text.tokens import is_amount

MOST_PERIODS = 240  # a longer run of dates is a log or a price history
_NAME = re.compile(r"(?!.*\d{4}).*[^\W\d]{2}.*")  # words, and no date
_TOTAL = re.compile(r"(?:.{0,10} )?(?:(?:sub-?)?totals?|sum|summe|gesamt)\b.{0,12}", re.I)
_STATISTIC = re.compile(r"(?:average|avg|mean|median|min|max|minimum|maximum|ytd|ltm|ttm)\b.{0,12}", re.I)
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d")
_PART = re.compile(r"(q)(?:uarter|tr)?|month", re.I)

Record = dict[int, Cell]  # a row's cells by column


def upright(rows: Sequence[Row], notices: list[str]) -> Sequence[Row] | None:
    """The table turned, or None where its rows are not periods. A notice says why one that has them is left."""
    printed = [{cell.left: cell for cell in row} for row in rows if row]
    start = next((n for n, row in enumerate(printed) if any(is_amount(cell.text) for cell in row.values())), 0)
    names = _names(printed[:start])
    header = [_texts(row) for row in printed[:start]]
    body = _with_whole_periods([row for row in printed[start:] if _texts(row) not in header], names)
    for dated in sorted({left for row in body for left in row}):
        column = [row[dated].text if dated in row else "" for row in body]
        periods, notice = spelt(column)
        others = [text for text in column if text not in periods]
        if len(periods) > 1 and len(others) < len(column) - len(others) and all(map(_is_summary, others)):
            break
    else:
        return None
    figures = sorted({left for row in body for left, cell in row.items() if left != dated and is_amount(cell.text)})
    figures = [left for left in figures if left in names or not _counts_rows(body, left)]
    words = sorted({left for row in body for left in row if left != dated} - {*figures} & names.keys())
    repeats = len(periods) < len(column) - len(others)
    items = next((left for left in words if repeats and _tells_apart(body, dated, left)), None)
    is_list = any(left < dated and _is_a_list(body, left) for left in words) and all(map(_YEAR.fullmatch, periods))
    if not figures or is_list or any(left in names and not _NAME.fullmatch(names[left].text) for left in figures):
        return None
    if cause := _obstacle(len(periods), figures, names, repeats and (items is None or len(figures) > 1)):
        if not any(left < dated for left in (*figures, *words)):
            notices.append(f"The table with {next(iter(periods))} has a date in each row, but {cause}.")
        return None
    notices += filter(None, [notice])
    titles = _titles(column, periods)
    if items is not None:
        return _pivoted(body, titles, dated, items, figures[0])
    heads = (
        _at(row.get(dated) or _beside(row), n, text) for n, (row, text) in enumerate(zip(body, titles, strict=True), 1)
    )
    turned = [(*_label(names, dated), *heads)]
    for left in (*figures, *words):  # words go last, where they cannot pass for the headers of the figures
        cells = [_at(row[left], n) for n, row in enumerate(body, 1) if left in row]
        turned.append((*(_label(names, left) or [_at(_beside({0: cells[0]}), 0, "Unnamed column")]), *cells))
    return turned


def _texts(row: Record) -> list[str]:
    return [cell.text for cell in row.values()]


def _names(header: Sequence[Record]) -> Record:
    """Several rows make one name."""
    names: Record = {}
    for cell in (cell for row in header for cell in row.values() if cell.text.strip("-–—")):
        above = names.get(cell.left)
        names[cell.left] = replace(above, text=f"{above.text} {cell.text}") if above else cell
    return names


def _with_whole_periods(body: list[Record], names: Record) -> list[Record]:
    """A column of years, which may give each only once, joins the column of quarters or months beside it."""
    first = body[0] if body else {}
    years = next((left for left, cell in first.items() if _YEAR.fullmatch(cell.text)), None)
    parts = next((left for left, name in names.items() if left != years and _PART.fullmatch(name.text)), None)
    if years is None or parts is None or parts not in first or len(first[parts].text) > 9:
        return body
    joined, year = [], ""
    for row in body:
        year = row[years].text if years in row else year
        if parts in row and _YEAR.fullmatch(year):
            part = row[parts].text
            mark = "Q" if part.isdigit() and names[parts].text[0] in "qQ" else ""
            text = part if _is_summary(part) or _YEAR.search(part) else f"{mark}{part}/{year}"
            row = row | {parts: replace(row[parts], text=text)}
        elif years in row:
            row = row | {parts: row[years]}
        joined.append({left: cell for left, cell in row.items() if left != years})
    return joined


def _is_summary(text: str) -> bool:
    return not text or bool(_TOTAL.fullmatch(text) or _STATISTIC.fullmatch(text))


def _counts_rows(body: Sequence[Record], left: int) -> bool:
    texts = [row[left].text for row in body if left in row]
    return any(texts == [str(n) for n in range(first, first + len(texts))] for first in (0, 1))


def _is_a_list(body: Sequence[Record], left: int) -> bool:
    """Whether each row is a thing of its own, as a loan is beside the year that it falls due in."""
    return len({row[left].text for row in body if left in row}) == len(body)


def _tells_apart(body: Sequence[Record], dated: int, left: int) -> bool:
    return len({(row[dated].text, row[left].text) for row in body if dated in row and left in row}) == len(body)


def _obstacle(periods: int, figures: Sequence[int], names: Record, repeats: bool) -> str | None:
    if not any(left in names for left in figures):
        return "no header says what its figures are: add a row that names each column"
    if repeats:
        return "its dates repeat, so it was not read as a statement: give each period one row"
    if periods > MOST_PERIODS:
        return f"over {MOST_PERIODS} of them, so it was not read as a statement: sum it by month or quarter"
    return None


def _titles(column: Sequence[str], periods: dict[str, str]) -> list[str]:
    """A total is of all the periods only if none stands on both sides of it, and no other total has some of them."""
    dated = [n for n, text in enumerate(column) if text in periods]
    totals = [n for n, text in enumerate(column) if text not in periods and _TOTAL.fullmatch(text or "total")]
    outside = [n for n in totals if not dated[0] < n < dated[-1]]
    whole = outside[-1] if len(outside) > (len(outside) < len(totals)) else None
    return [
        periods.get(text) or ("Total" if n == whole else "Subtotal" if n in totals else text)
        for n, text in enumerate(column)
    ]


def _pivoted(body: Sequence[Record], titles: Sequence[str], dated: int, items: int, values: int) -> list[Row]:
    """From a row for each period and line item, as a database exports them."""
    heads: dict[str, Cell] = {}
    lines: dict[str, list[Cell]] = {}
    for row, title in zip(body, titles, strict=True):
        head = heads.setdefault(title, _at(row[dated], len(heads) + 1, title))
        line = lines.setdefault(row[items].text, [_at(row[items], 0)])
        line += [_at(row[values], head.left)] if values in row else []
    return [tuple(heads.values()), *(tuple(sorted(line, key=lambda cell: cell.left)) for line in lines.values())]


def _label(names: Record, left: int) -> list[Cell]:
    return [_at(names[left], 0)] if left in names else []


def _beside(row: Record) -> Cell:
    """A cell for a name that is not printed."""
    cell = next(iter(row.values()))
    return replace(cell, place=replace(cell.place, anchor=f"{cell.place.anchor}n"))


def _at(cell: Cell, column: int, text: str | None = None) -> Cell:
    return replace(cell, left=column, right=column + 1, text=text or cell.text)
