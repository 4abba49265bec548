"""Worksheets in an analyst's conventions: blue inputs, black formulas, and text that stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from io import BytesIO
from textwrap import wrap
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink

from tieout.core.quantity import Quantity, currency_of
from tieout.export.files import printable
from tieout.program.figures import SCALE_WORDS

_INK, _INPUT, _GREY, _BAND, _DERIVED = "1F3864", "0000FF", "666666", "E8EDF5", "FFF6DD"
_FONTS: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "size": 13, "color": _INK},
    "header": {"bold": True, "color": "FFFFFF"},
    "band": {"color": _GREY},
    "strong": {"bold": True},
    "quiet": {"color": _GREY},
    "input": {"color": _INPUT},
    "derived": {"italic": True},
    "total": {"bold": True},
    "small": {"color": _GREY, "size": 8},
    "link": {"color": _INK, "underline": "single"},
}
_FILLS = {"header": _INK, "band": _BAND, "small": _BAND, "derived": _DERIVED}
_LINE_HEIGHT, _TALLEST = 15, 409  # points
_LONGEST_TIP = 255


@dataclass(frozen=True, slots=True)
class Figure:
    """A cell's value, and the formula that gives it. A number is held in full, and shown in the scale."""

    value: Quantity | bool | str | None  # None leaves it to the spreadsheet to work out
    formula: str | None = None
    scale: int = 0

    @property
    def held(self) -> float | bool | str | None:
        if not isinstance(self.value, Quantity):
            return self.value
        return float(self.value.value / 100 if self.value.unit == "percent" else self.value.value)

    @property
    def unit(self) -> str:
        """As in "USD millions"."""
        if not isinstance(self.value, Quantity):
            return ""
        unit = {"percent": "%", "number": ""}.get(self.value.unit or "", self.value.unit or "")
        return f"{unit}{SCALE_WORDS[self._shown_scale]}{'s' * bool(self._shown_scale)}".strip()

    @property
    def number_format(self) -> str:
        if not isinstance(self.value, Quantity):
            return "General"
        digits = f"#,##{Decimal(0):.{self._decimals}f}{',' * (self._shown_scale // 3)}"
        digits += "%" * (self.value.unit == "percent")
        return f"{digits}_);({digits})"

    @property
    def _shown_scale(self) -> int:
        unit = self.value.unit if isinstance(self.value, Quantity) else None
        return self.scale if unit and unit in ("shares", currency_of(unit)) else 0

    @property
    def _decimals(self) -> int:
        assert isinstance(self.value, Quantity)
        unit, number = self.value.unit or "", self.value.value.scaleb(-self._shown_scale)
        customary = 2 if "/" in unit else {"percent": 1, "ratio": 2, "days": 1}.get(unit)
        needed = max(0, -int(number.normalize().as_tuple().exponent))
        if self.formula is None:
            return max(min(needed, 10), customary or 0)
        return customary if customary is not None else min(needed, 2 if abs(number) < 100 else 1)


Content = Figure | str | int | date | None


class Sheet:
    def __init__(self, book: "Book", title: str, widths: Sequence[int]) -> None:
        self.title, self.widths, self.rows = title, widths, 0
        self.results: dict[str, float | bool | str | None] = {}  # of the formulas, by cell
        self._ruled: set[int] = set()
        self.grid = book.workbook.create_sheet(title)
        self.grid.sheet_view.showGridLines = False
        self.grid.page_setup.orientation, self.grid.page_setup.fitToHeight = "landscape", 0
        self.grid.sheet_properties.pageSetUpPr.fitToPage = True
        for column, width in enumerate(widths, 1):
            self.grid.column_dimensions[get_column_letter(column)].width = width

    def add(
        self, *contents: Content, style: str | Sequence[str] = "", right: Sequence[int] = (), indent: int = 0
    ) -> int:
        """Add a row, and give its number. `right` lists the columns of text that stand over figures.

        A style is none or more of the names of `_FONTS`, with spaces between them.
        """
        self.rows += 1
        styles = [style] * len(contents) if isinstance(style, str) else style
        for column, (content, look) in enumerate(zip(contents, styles, strict=True), 1):
            cell = self._cell(column, content, look)
            is_right = column in right or isinstance(content, Figure | date)
            cell.alignment = Alignment("right" if is_right else "left", "top", wrap_text=True)
            if indent and column == 1:
                cell.alignment = Alignment("left", "top", wrap_text=True, indent=indent)
            top, left = Side("thin") if "total" in look else None, Side("medium") if column in self._ruled else None
            cell.border = Border(top=top, left=left, bottom=Side("hair", color="BBBBBB"))
        self._fit([(text, width) for text, width in zip(contents, self.widths, strict=False) if isinstance(text, str)])
        return self.rows

    def say(self, text: str, style: str = "") -> None:
        """A paragraph across the sheet."""
        self.rows += 1
        self._cell(1, text, style).alignment = Alignment("left", "top", wrap_text=True)
        self.grid.merge_cells(start_row=self.rows, end_row=self.rows, start_column=1, end_column=len(self.widths))
        self._fit([(text, sum(self.widths))], 1.4 if style == "title" else 1.05)

    def span(self, row: int, column: int, columns: int, *, is_centred: bool) -> None:
        """Let a cell cover those to its right."""
        if is_centred:
            self.grid.cell(row, column).alignment = Alignment("center", "top", wrap_text=True)
        self.grid.merge_cells(start_row=row, end_row=row, start_column=column, end_column=column + columns - 1)

    def link(self, row: int, column: int, target: str, tip: str) -> None:
        """To an address, or after "#" to a cell of the workbook."""
        cell, is_inner = self.grid.cell(row, column), target.startswith("#")
        where = {"location": target[1:]} if is_inner else {"target": target}
        cell.hyperlink = Hyperlink(cell.coordinate, tooltip=printable(tip)[:_LONGEST_TIP], **where)

    def rule_before(self, column: int) -> None:
        """In the rows that follow."""
        self._ruled.add(column)

    def skip(self) -> None:
        self.rows += 1

    def freeze(self, columns: int = 0) -> None:
        """The rows so far."""
        self.grid.freeze_panes = f"{get_column_letter(columns + 1)}{self.rows + 1}"

    def reference(self, row: int, column: int, seen_from: "Sheet") -> str:
        name = f"'{self.title}'" if " " in self.title else self.title
        return f"{'' if seen_from is self else f'{name}!'}{get_column_letter(column)}{row}"

    def _fit(self, texts: Sequence[tuple[str, int]], size: float = 1.05) -> None:
        """Make the last row tall enough for each text in its width. Not every reader grows a row by itself."""
        counts = (sum(len(wrap(line, int(width / size))) or 1 for line in text.split("\n")) for text, width in texts)
        self.grid.row_dimensions[self.rows].height = min(_TALLEST, _LINE_HEIGHT * size * max(counts, default=1))

    def _cell(self, column: int, content: Content, style: str) -> Any:
        cell = self.grid.cell(self.rows, column)
        if isinstance(content, Figure) and content.formula:
            cell.value, self.results[cell.coordinate] = f"={content.formula}", content.held
        elif isinstance(plain := content.held if isinstance(content, Figure) else content, str):
            if plain:
                cell.value = printable(plain)
                cell.data_type, cell.quotePrefix = "s", plain[0] in "=+-@"  # or "=SUM(A1)" would be a formula
        else:
            cell.value = plain
        if isinstance(content, Figure | date):
            cell.number_format = content.number_format if isinstance(content, Figure) else "yyyy-mm-dd"
        cell.font = _font(style)
        for name in _FILLS.keys() & style.split():
            cell.fill = PatternFill("solid", fgColor=_FILLS[name])
        return cell


@cache
def _font(style: str) -> Font:
    looks: dict[str, Any] = {key: value for name in style.split() for key, value in _FONTS[name].items()}
    return Font(**{"name": "Calibri", "size": 11, **looks})


class Book:
    def __init__(self) -> None:
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self.workbook.properties.creator = "tieout"
        self._sheets: list[Sheet] = []

    def sheet(self, title: str, widths: Sequence[int], headers: Sequence[str] = (), right: Sequence[int] = ()) -> Sheet:
        self._sheets.append(sheet := Sheet(self, title, widths))
        if headers:
            sheet.add(*headers, style="header", right=right)
            sheet.freeze()
        return sheet

    def content(self) -> bytes:
        """Without the sheets that hold only their headers."""
        first, *others = self._sheets
        for sheet in (sheet for sheet in others if sheet.rows < 2):
            self.workbook.remove(sheet.grid)
        kept = [first, *(sheet for sheet in others if sheet.rows > 1)]
        self.workbook.save(plain := BytesIO())
        with ZipFile(plain) as source, ZipFile(whole := BytesIO(), "w", ZIP_DEFLATED) as target:
            for name in source.namelist():
                number = re.fullmatch(r"xl/worksheets/sheet(\d+)\.xml", name)
                part = source.read(name)
                target.writestr(name, _with_results(part, kept[int(number[1]) - 1]) if number else part)
        return whole.getvalue()


def _with_results(xml: bytes, sheet: Sheet) -> bytes:
    """openpyxl stores no results, which leaves formulas blank in previews, in Protected View and in pandas."""
    root = etree.fromstring(xml)
    for cell in root.iter("{*}c"):
        if (result := sheet.results.get(cell.get("r", ""))) is not None and (value := cell.find("{*}v")) is not None:
            cell.set("t", {bool: "b", str: "str"}.get(type(result), "n"))
            value.text = printable(str(int(result) if isinstance(result, bool) else result))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)
