"""CSV and its relatives, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from tieout.core.document import Document, Row
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.artefacts import without_artefacts
from tieout.read.outline import outline
from tieout.read.ragged import without_split_fields
from tieout.read.sheet import row_of, sheet_drafts
from tieout.read.text.tokens import is_amount

_SEPARATORS = "\t;|,"  # a comma is last, as it also stands inside numbers and loses a tie
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.I)
_FENCE = re.compile(r"^```\w*$\n?", re.M)  # left round a table that was copied from Markdown
_FORMULA_TEXT = re.compile(r'="(.*)"')  # how exports stop a spreadsheet from reformatting a value
_MARKED = re.compile(r"\d[.,]\d")
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
SAMPLE_ROWS = 200


def read_delimited(text: str) -> Document:
    text = _FENCE.sub("", text)
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    limits.require_within(sum(map(body.count, _SEPARATORS + "\n")), limits.MAX_CELLS, "cells")
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda separator: _regularity(body, separator))
    if f'{separator} "' in body:
        body = body.replace(f'{separator} "', f'{separator}"')
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=separator != "\t")
    try:
        records = [[_FORMULA_TEXT.sub(r"\1", field) if field[:1] == "=" else field for field in row] for row in reader]
    except (csv.Error, ValueError) as error:
        raise InputError(
            f"Line {reader.line_num} has a stray or unclosed quote: save the file again as CSV."
        ) from error
    rows = [row_of(record, f"r{number}") for number, record in enumerate(records, 1)]
    rows, ragged = without_split_fields(rows, records) if separator == "," else (rows, [])
    rows, notices = without_artefacts(rows)
    blocks = outline(sheet_drafts(rows, notices))
    decimal_comma, doubts = _decimal_mark(rows, separator)
    return Document(blocks, notices=tuple(dict.fromkeys((*ragged, *notices, *doubts))), decimal_comma=decimal_comma)


def _decimal_mark(rows: Sequence[Row], separator: str) -> tuple[bool, list[str]]:
    """Whether it is a comma although no number shows it, and a notice where 460.250 could be read both ways.

    Spreadsheets write semicolons where the decimal mark is a comma, and so the point parts thousands.
    """
    marked = [cell.text for row in rows for cell in row if is_amount(cell.text) and _MARKED.search(cell.text)]
    if separator == "," or not marked or not all(map(_EITHER_WAY.fullmatch, marked)):
        return False, []
    has_points, has_commas = (any(mark in text for text in marked) for mark in ".,")
    if separator != ";" and not has_points:
        return False, []
    first = next(text for text in marked if ("." if has_points else ",") in text)
    is_grouped = not has_points or (separator == ";" and not has_commas)
    notice = (
        f"The mark in {first} could part thousands or decimals, and was taken to part "
        f"{'thousands' if is_grouped else 'decimals'}: if that is wrong, save the file as XLSX."
    )
    return is_grouped and has_points, [notice]


def _regularity(text: str, separator: str) -> int:
    """How many of the first lines the separator cuts into the same number of fields."""
    lines = (re.sub(r'"[^"]*"', "", line) for line in islice(io.StringIO(text), SAMPLE_ROWS))
    widths = Counter(count for line in lines if (count := line.count(separator)))
    return max(widths.values(), default=0)
