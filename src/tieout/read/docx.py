"""Word documents: their paragraphs, headings and tables, by way of HTML. Tracked deletions are left out."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from html import escape

from lxml import etree

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.html import read_html

BODY = "word/document.xml"
_HEADING = re.compile(r"heading ?([1-6])|(title)", re.I)
_LEFT_OUT = ("del", "moveFrom", "Fallback", "pPr")


def read_docx(content: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.require_within(archive.getinfo(BODY).file_size, limits.MAX_UNZIPPED, "bytes unzipped")
            root = etree.fromstring(archive.read(BODY), etree.XMLParser(resolve_entities=False, no_network=True))
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        KeyError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError("The file is not a readable Word document: open it and save it again as DOCX.") from error
    return read_html(f"<html><body>{''.join(_html(root))}</body></html>")


def _html(parent: etree._Element) -> Iterator[str]:
    for element in parent.iterchildren("*"):
        name = etree.QName(element).localname
        inner = "" if name in _LEFT_OUT else "".join(_html(element))
        match name:
            case "t":
                yield escape(element.text or "")
            case "tab" | "br" | "cr":
                yield " "
            case "noBreakHyphen":
                yield "-"
            case "r" if _setting(element, "rPr", "vertAlign") == "superscript":
                yield f"<sup>{inner}</sup>"
            case "p":
                heading = _HEADING.fullmatch(_setting(element, "pPr", "pStyle"))
                tag = f"h{heading[1] or 1}" if heading else "p"
                yield f"<{tag}>{inner}</{tag}>"
            case "tc":
                yield f'<td colspan="{escape(_setting(element, "tcPr", "gridSpan") or "1")}">{inner}</td>'
            case "tr":
                yield f"<tr>{inner}</tr>"
            case "tbl":
                yield f"<table>{inner}</table>"
            case _:
                yield inner


def _setting(element: etree._Element, group: str, name: str) -> str:
    found = element.find(f"{{*}}{group}/{{*}}{name}")
    return "" if found is None else str(next(iter(found.attrib.values()), ""))
