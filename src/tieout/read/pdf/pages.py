"""Open a PDF and turn its pages into sheets. Everything that touches PDFium's documents is here."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.pdf import ocr
from tieout.read.pdf.drawings import drawings_of, pictures_of, rules_of
from tieout.read.pdf.sheet import Frame, Sheet, Word
from tieout.read.pdf.spans import spans_of
from tieout.read.pdf.tokens import UNREADABLE_FIGURE
from tieout.read.pdf.words import words_of

_PDFIUM = threading.RLock()  # it may only be used by one thread at a time
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_UNMAPPED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"(?:the|and|of|for|from|total|net|other)\b", re.IGNORECASE)
_OPEN_PAGES = 16
_FEW_WORDS = 25  # a scan may carry a typed header or stamp
_MANY_OUTLINES = 300  # curves on a page with no text: its letters were drawn as shapes


@dataclass(slots=True)
class Pages:
    sheets: list[Sheet] = field(default_factory=list)
    recognised: list[int] = field(default_factory=list)  # read by OCR
    scanned: list[int] = field(default_factory=list)  # in need of OCR, which is not installed
    damaged: list[int] = field(default_factory=list)

    @property
    def unreadable(self) -> list[int]:
        """Those with a figure beside a glyph that has no name, and so with no known sign."""
        texts = ((sheet.frame.page, " ".join([span.text for span in sheet.spans])) for sheet in self.sheets)
        return sorted({page for page, text in texts if "\ufffd" in text and UNREADABLE_FIGURE.search(text)})


@contextmanager
def opened(content: bytes) -> Iterator[Any]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise InputError("The PDF is locked with a password: save an unlocked copy and add that.") from error
            raise InputError("The PDF is damaged or cut short: download or save it again.") from error
        with closing(document):
            limits.require_within(len(document), limits.MAX_PAGES, "pages")
            yield document


def read_pages(content: bytes) -> Pages:
    pages = Pages()
    with opened(content) as document:
        recent: list[Any] = []  # PDFium loads a font again unless an open page still uses it
        for number in range(1, len(document) + 1):
            if len(recent) > _OPEN_PAGES:
                recent.pop(0).close()
            try:
                recent.append(document[number - 1])
                pages.sheets += _sheets(recent[-1], number, pages)
            except (pypdfium2.PdfiumError, ArithmeticError, ValueError, LookupError):
                pages.damaged.append(number)
    return pages


def _sheets(page: Any, number: int, pages: Pages) -> list[Sheet]:
    rotation = page.get_rotation() // 90
    shown = Frame(number, page.get_bbox(), rotation, rotation)
    with closing(page.get_textpage()) as textpage:
        directions = words_of(textpage, shown)
    drawings = drawings_of(page)
    words = [word for found in directions.values() for word in found]
    is_pictured = len(drawings.curved) > _MANY_OUTLINES or _image_share(shown, drawings.images) > 0.5
    if (is_pictured and len(words) < _FEW_WORDS and ocr.shows_print(page, shown, words)) or _is_garbled(words):
        if _is_garbled(words):
            directions, words = {}, []
        if not ocr.is_installed():
            pages.scanned.append(number)
        else:
            frame, seen = ocr.recognise(page, shown)
            if len(seen) > len(words) + _FEW_WORDS // 5:
                pages.recognised.append(number)
                return [Sheet(frame, spans_of(seen))]
    sheets: list[Sheet] = []
    for turns in sorted(directions, key=lambda turns: -len(directions[turns])) or [rotation]:
        frame = Frame(number, shown.crop, rotation, turns)
        pictures = [] if sheets else pictures_of(drawings, frame)
        sheets.append(Sheet(frame, spans_of(directions.get(turns, [])), rules_of(drawings, frame), pictures))
    return sheets


def _image_share(frame: Frame, images: Any) -> float:
    width, height = frame.size
    return float(abs((images[:, 2:] - images[:, :2]).prod(axis=1)).sum() / max(width * height, 1))


def _is_garbled(words: list[Word]) -> bool:
    """Whether the fonts give no way back from their shapes to letters.

    Such a font may number its glyphs from 1, so that only the first few lack a code, and the rest spell nonsense.
    """
    text = "".join([word.text for word in words[:200]])
    unmapped = len(_UNMAPPED.findall(text)) / len(text) if len(text) > 100 else 0
    return unmapped > 0.3 or (unmapped > 0.05 and not any(_COMMON_WORD.match(word.text) for word in words))
