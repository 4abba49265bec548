"""How much a new file may hold, so that a laptop can read it and answer from it.

An original that is already stored is never measured here, so these limits may be lowered.
"""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from itertools import islice

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read.limits import MAX_UNZIPPED, refusal, require_within
from tieout.read.xbrl.archive import markup_in, unzipped

MAX_MARKUP_BYTES = 150_000_000  # of HTML or XML, which may carry its pictures
MAX_TEXT_BYTES = 20_000_000  # of plain text or CSV
MAX_OFFICE_BYTES = 100_000_000  # of the XML in a Word file or workbook
MAX_TAGS = 3_000_000
MAX_RUNS = 200_000  # paragraphs and runs of text, in a Word file
MAX_CELLS = 250_000  # that hold something
MAX_CHARACTERS = 10_000_000

_OFFICE_PART = re.compile(r"(?:word|xl|xl/worksheets)/[^/]*\.xml")
_RUN = re.compile(rb"<(?:\w+:)?[pr][ />]")
_SHEET_CELL = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FIGURE_IN_MARKUP = re.compile(rb">[ ($-]{0,3}\d[\d,.]*[ )%]{0,3}<")
_FIGURE_IN_TEXT = re.compile(rb"\d[\d.]*")
_CELLS = "cells that hold something"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def admit_file(content: bytes) -> None:
    """What can be counted in seconds, before anything is parsed."""
    if content.startswith(b"PK\x03\x04"):
        with suppress(*_DAMAGE):  # its reader says so
            archive = zipfile.ZipFile(io.BytesIO(content))
            is_office = any(map(_OFFICE_PART.fullmatch, archive.namelist()))
            (_admit_office if is_office else _admit_package)(archive)
    elif b"%PDF-" in content[:1024]:
        return
    elif b"</" in content or b"<\0/" in content:
        _admit_markup(content)
    else:
        require_within(len(content), MAX_TEXT_BYTES, "bytes of text")
        _require_few(_FIGURE_IN_TEXT, content, 2 * MAX_CELLS, "numbers")


def admit_document(document: Document) -> None:
    """Before the ledger is built, which costs far more than reading."""
    cells = [len(cell.text) for block in document.blocks for row in block.rows for cell in row]
    require_within(len(cells), MAX_CELLS, _CELLS)
    require_within(sum(cells) + sum(len(block.text) for block in document.blocks), MAX_CHARACTERS, "characters")


def _admit_office(archive: zipfile.ZipFile) -> None:
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    content = [part for part in parts if _OFFICE_PART.fullmatch(part.filename)]
    require_within(sum(part.file_size for part in content), MAX_OFFICE_BYTES, "bytes unzipped")
    require_within(sum(part.file_size for part in parts), MAX_UNZIPPED, "bytes unzipped")
    try:
        xml = {part: unzipped(archive, part) for part in parts}
    except _DAMAGE as error:  # not left to the readers, which trust the sizes
        raise InputError("The file is damaged: open it and save it again as DOCX or XLSX.") from error
    word, sheets = (b"".join(xml[p] for p in content if p.filename.startswith(f)) for f in ("word", "xl/works"))
    require_within(word.count(b"<"), MAX_TAGS, "tags")
    _require_few(_RUN, word, MAX_RUNS, "paragraphs and runs of text")
    _require_few(_SHEET_CELL, sheets, MAX_CELLS, _CELLS)


def _admit_package(archive: zipfile.ZipFile) -> None:
    """Its pages and its XML count as one file."""
    _admit_markup(b"".join(markup_in(archive, MAX_MARKUP_BYTES).values()))


def _admit_markup(content: bytes) -> None:
    require_within(len(content), MAX_MARKUP_BYTES, "bytes of HTML or XML")
    require_within(content.count(b"<"), MAX_TAGS, "tags")
    _require_few(_FIGURE_IN_MARKUP, content, MAX_CELLS, _CELLS)


def _require_few(pattern: re.Pattern[bytes], content: bytes, limit: int, what: str) -> None:
    if len(content) > limit and next(islice(pattern.finditer(content), limit, None), None):
        raise refusal(limit, what)
