"""Bytes to a document tree: sections, paragraphs, grids and figures, each with its place."""

import re
from pathlib import PurePath

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.admission import admit_document, admit_file
from tieout.read.collector import collector_paused
from tieout.read.decode import decode
from tieout.read.xbrl import is_instance

_HTML = (".html", ".htm", ".xhtml")
_TEXT = (".txt", ".text", ".md", ".markdown")
_DELIMITED = (".csv", ".tsv")
_WORKBOOK = (".xlsx", ".xlsm")
SUFFIXES = (*_HTML, ".pdf", *_TEXT, *_DELIMITED, *_WORKBOOK, ".docx", ".xbrl", ".xbri")

_FORMATS = "HTML, an XBRL instance or zip, PDF, DOCX, text, Markdown, CSV or XLSX"
_OLE = b"\xd0\xcf\x11\xe0"  # the container of .xls and .doc files, and of any Office file with a password
_WORD = re.compile(rb"word/document\d*\.xml")
_SUBMISSION = re.compile(r"^<(?:SEC-DOCUMENT|IMS-DOCUMENT|SUBMISSION)>|^<DOCUMENT>\s*<TYPE>", re.M)
_OFFICE = re.compile(rb"(?:xl/workbook|ppt/presentation|\[Content_Types\])\.xml")
_MARKUP = re.compile(r"<(?:!doctype html|html|head|body|div|p|table|h[1-6]|span|font|meta|pre)\b", re.I)


@collector_paused()
def read(content: bytes, filename: str, *, stored: bool = False) -> Document:
    """Read a file of any supported format. One that a library has already `stored` may be larger than a new one."""
    limits.check_size(len(content))
    if stored:
        return _read(content, filename)
    admit_file(content)
    admit_document(document := _read(content, filename))
    return document


def _read(content: bytes, filename: str) -> Document:
    """Its content decides the format; its name only breaks a tie."""
    if not content or content.isspace():
        raise InputError("The file is empty: download or save it again.")
    suffix = PurePath(filename).suffix.lower()
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        from tieout.read.pdf import read_pdf

        return read_pdf(content)
    document = _read_other(content, suffix)
    if not any(block.text or block.rows for block in document.blocks):
        raise InputError("The file holds no text or tables: check that it is the document itself, saved whole.")
    return document


def _read_other(content: bytes, suffix: str) -> Document:
    if content.startswith(_OLE):
        raise InputError("The file has a password or is in an old Office format: save a plain copy as XLSX or PDF.")
    if content.startswith(b"PK\x03\x04") and _WORD.search(content):
        from tieout.read.word import read_word

        return read_word(content)
    if content.startswith(b"PK\x03\x04") and suffix not in _WORKBOOK and not _OFFICE.search(content):
        from tieout.read.xbrl.package import read_package

        return read_package(content)
    if content.startswith(b"PK\x03\x04"):
        from tieout.read.workbook import read_workbook
        from tieout.read.xbrl.rendered import as_filed

        return as_filed(read_workbook(content))
    if suffix in (".pdf", ".docx", *_WORKBOOK):
        raise InputError(f"The file is named {suffix} but holds something else: download it again, or rename it.")
    return _read_characters(decode(content), suffix)


def _read_characters(text: str, suffix: str) -> Document:
    opening = text[:8192].lstrip()
    if _SUBMISSION.search(opening):
        from tieout.read.edgar import read_submission
        from tieout.read.xbrl.rendered import as_filed

        return as_filed(read_submission(text))
    if is_instance(text):
        from tieout.read.xbrl.instance import read_instance

        return read_instance(text)
    if (_MARKUP.search(opening) and opening.startswith("<") and suffix not in (".md", ".markdown")) or (
        suffix in _HTML and _MARKUP.search(text)
    ):
        from tieout.read.html import read_html
        from tieout.read.xbrl.rendered import as_filed

        return as_filed(read_html(text))
    if opening.startswith(("<?xml", "{\\rtf", '{"')) or (suffix not in SUFFIXES and suffix[1:].isalpha()):
        raise InputError(f"The file is not in a format that tieout reads: give {_FORMATS}.")
    if suffix in _DELIMITED:
        from tieout.read.delimited import read_delimited

        return read_delimited(text)
    if "</table>" in text.lower():
        from tieout.read.html import read_text_with_tables

        return read_text_with_tables(text)
    from tieout.read.text.reader import read_text

    return read_text(text)
