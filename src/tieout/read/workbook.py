"""XLSX workbooks: each visible sheet is a page."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.exceptions import InvalidFileException

from tieout.core.document import Block, Cell, Document, Place, Row
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.artefacts import without_artefacts
from tieout.read.number_format import displayed
from tieout.read.outline import Draft, Look, outline
from tieout.read.sheet import SPACE_POINTS, sheet_drafts

INDENT_POINTS = 9  # of one step of a cell's indent
NAMED_CELLS = 5  # how many cells a notice lists

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})\d')
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad|table)\s?\d*", re.I)
# openpyxl has no error of its own for a damaged part: it lets through whatever its parsers raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, InvalidFileException, EOFError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def read_workbook(content: bytes) -> Document:
    blocks: list[Block] = []
    with _explaining_damage():
        archive = _checked_archive(content)
        values, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)
        )
        reader = _SheetReader(archive)
        sheets = [
            (page, sheet.title, reader.rows(sheet, written, page))
            for page, (sheet, written) in enumerate(zip(values.worksheets, formulas.worksheets, strict=True), 1)
        ]
    for page, title, rows in sheets:
        drafts = sheet_drafts(rows, reader.notices)
        if drafts and not _UNNAMED.fullmatch(title):
            drafts.insert(0, Draft(Block("heading", title, Place(f"s{page}", page)), Look(level=1)))
        blocks += outline(drafts)
    return Document(tuple(blocks), notices=tuple(dict.fromkeys(reader.notices)))


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about features that hold no values
            yield
    except _DAMAGE as error:
        raise InputError("The workbook is damaged or cut short: download or save it again.") from error


def _checked_archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
        raise InputError("The file is an archive or Office document but no XLSX workbook: unzip it, or save it as PDF.")
    limits.require_within(sum(part.file_size for part in archive.infolist()), limits.MAX_UNZIPPED, "bytes unzipped")
    return archive


class _SheetReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.notices: list[str] = []
        self._archive = archive
        self._cells = 0

    def rows(self, sheet: Any, written: Any, page: int) -> list[Row]:
        """A sheet's cells, given once with its saved values and once with its formulas."""
        if sheet.sheet_state != "visible":
            self.notices.append(f"Sheet '{sheet.title}' is hidden, and was not read.")
            return []
        merged = self._merged(sheet)
        for view in (sheet, written):
            view.reset_dimensions()  # the size that a sheet declares is often wrong
        rows, uncomputed = [], []
        for cells, sources in zip_longest(sheet.iter_rows(), written.iter_rows(), fillvalue=()):
            self._cells += len(cells) or 1
            limits.require_within(self._cells, limits.MAX_CELLS, "cells")
            rows.append(tuple(cell for source in cells if (cell := _cell(source, merged, page))))
            uncomputed += [
                source.coordinate
                for cell, source in zip(cells, sources, strict=True)
                if source.data_type == "f" and cell.value is None and cell.data_type == "n"
            ]
        if uncomputed:
            more = f" and {len(uncomputed) - NAMED_CELLS} more" if len(uncomputed) > NAMED_CELLS else ""
            named = ", ".join(uncomputed[:NAMED_CELLS])
            self.notices.append(
                f"Sheet '{sheet.title}' has formulas with no saved value ({named}{more}): "
                "open and save it in a spreadsheet program."
            )
        rows, notices = without_artefacts(rows)
        self.notices += [f"Sheet '{sheet.title}': {notice}" for notice in notices]
        return rows

    def _merged(self, sheet: Any) -> dict[tuple[int, int], int]:
        """The last column of each merged range, by its first cell. openpyxl's streaming mode leaves these out."""
        ranges = _MERGED.findall(self._archive.read(sheet._worksheet_path))
        return {
            (int(row), column_index_from_string(first.decode())): column_index_from_string(last.decode())
            for first, row, last in ranges
        }


def _cell(source: Any, merged: dict[tuple[int, int], int], page: int) -> Cell | None:
    if source.value is None:
        return None
    raw = displayed(source.value, source.number_format or "General")
    if not raw.strip():
        return None
    limits.require_within(source.column, limits.MAX_COLUMNS, "columns in a table")
    right = min(max(merged.get((source.row, source.column), 0), source.column), limits.MAX_COLUMNS)
    indent = INDENT_POINTS * source.alignment.indent + SPACE_POINTS * (len(raw) - len(raw.lstrip()))
    place = Place(f"s{page}r{source.row}k{source.column}", page)
    return Cell(" ".join(raw.split()), source.column - 1, right, place, indent, bool(source.font.bold))
