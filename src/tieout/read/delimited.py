"""CSV and its relatives, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.artefacts import without_artefacts
from tieout.read.outline import outline
from tieout.read.sheet import row_of, sheet_drafts

_SEPARATORS = "\t;|,"  # a comma is last, as it also stands inside numbers and loses a tie
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.I)
_FENCE = re.compile(r"^```\w*$\n?", re.M)  # left round a table that was copied from Markdown
_FORMULA_TEXT = re.compile(r'="(.*)"')  # how exports stop a spreadsheet from reformatting a value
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
    rows, notices = without_artefacts([row_of(record, f"r{number}") for number, record in enumerate(records, 1)])
    return Document(outline(sheet_drafts(rows)), notices=tuple(notices))


def _regularity(text: str, separator: str) -> int:
    """How many of the first lines the separator cuts into the same number of fields."""
    lines = (re.sub(r'"[^"]*"', "", line) for line in islice(io.StringIO(text), SAMPLE_ROWS))
    widths = Counter(count for line in lines if (count := line.count(separator)))
    return max(widths.values(), default=0)
