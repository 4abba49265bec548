"""Read a PDF, in stages: words, spans, columns, lines, then paragraphs, grids and figures."""

from itertools import groupby

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read.outline import outline
from tieout.read.pdf.blocks import drafts_of
from tieout.read.pdf.furniture import remove_furniture
from tieout.read.pdf.pages import Pages, read_pages

_INSTALL_OCR = "install tieout[ocr] and add the file again"


def read_pdf(content: bytes) -> Document:
    pages = read_pages(content)
    if not any(sheet.spans for sheet in pages.sheets):
        if pages.scanned:
            raise InputError(f"The PDF is a scan with no text in it: {_INSTALL_OCR}.")
        raise InputError("The PDF is blank or damaged, as no page has any text: download or save it again.")
    notices = _notices(pages)
    remove_furniture(pages.sheets)
    return Document(outline(drafts_of(pages.sheets, notices)), notices=tuple(notices))


def _notices(pages: Pages) -> list[str]:
    kinds = (
        (pages.damaged, "could not be read: the file is damaged there, so download or save it again"),
        (pages.scanned, f"could not be read without OCR: {_INSTALL_OCR}"),
        (pages.recognised, "had to be read by OCR, which can mistake a digit: check the figures against the page"),
        (pages.unreadable, "had figures beside a symbol that the file does not identify, so those were left out"),
    )
    return [f"{_named(numbers)} {what}." for numbers, what in kinds if numbers]


def _named(numbers: list[int]) -> str:
    """As in "Pages 2, 7-9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Page {listed}" if len(numbers) == 1 else f"Pages {listed}"
