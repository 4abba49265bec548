"""Undo what spreadsheets do to values: exponents, error codes, dates left as serial numbers, export stamps."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from tieout.core.document import Cell, Row
from tieout.read.number_format import displayed

_EXPONENT = re.compile(r"[-+]?\d{1,20}(?:\.\d{1,20})?e[-+]?\d{1,2}", re.I)
_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|#{2,})|[-+]?(?:nan|inf|infinity)|null", re.I)
_WIDE_NUMBER = re.compile(r"[０-９，．－（）％\d,.()%-]+")
_SERIAL = re.compile(r"([345]\d{4})(?:\.0+)?")  # the years 1982 to 2064
_STAMP = re.compile(
    r"\W*(?:exported|generated|downloaded|printed|created)(?: on| at)?:? .{0,12}\b(?:19|20)\d\d\b(?![,.]\d)", re.I
)
_EPOCH = date(1899, 12, 30)


def without_artefacts(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows as their author meant them, and a notice for each thing that was dropped or had to be assumed."""
    notices = []
    errors = [cell for row in rows for cell in row if _ERROR.fullmatch(cell.text)]
    if errors:
        notices.append(f"Cells that hold an error such as {errors[0].text} were left blank ({len(errors)} in all).")
    if stamps := [row for row in rows if 0 < len(row) < 3 and _STAMP.match(" ".join(cell.text for cell in row))]:
        notices.append(f'The line "{stamps[0][0].text}" was left out, as it dates the file and not its figures.')
        rows = [() if row in stamps else row for row in rows]
    days = _serial_dates(rows)
    if days:
        serial, day = next(iter(days.items()))
        notices.append(f"Headers such as {serial.text} were read as a spreadsheet's dates ({day}).")
    tidied = [
        tuple(
            _with_text(cell, (days and days.get(cell)) or _number(cell.text))
            for cell in row
            if not _ERROR.fullmatch(cell.text)
        )
        for row in rows
    ]
    return tidied, notices


def _with_text(cell: Cell, text: str) -> Cell:
    return cell if text == cell.text else replace(cell, text=text)


def _number(text: str) -> str:
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text):f}"
    return text if text.isascii() else unicodedata.normalize("NFKC" if _WIDE_NUMBER.fullmatch(text) else "NFC", text)


def _serial_dates(rows: Sequence[Row]) -> dict[Cell, str]:
    """The top row or the first column, where it is all numbers that would be the last days of months."""
    wide = [row for row in rows if len(row) > 1]
    if not wide:
        return {}
    for cells in (
        [cell for cell in wide[0] if cell.left or _SERIAL.fullmatch(cell.text)],
        [row[0] for row in wide[1:]],
    ):
        matches = [_SERIAL.fullmatch(cell.text) for cell in cells]
        days = [_EPOCH + timedelta(days=int(match[1])) for match in matches if match]
        if len(days) == len(cells) > 1 and all((day + timedelta(days=1)).day == 1 for day in days):
            return {cell: displayed(day, "General") for cell, day in zip(cells, days, strict=True)}
    return {}
