"""Plain text and Markdown to a document, a page at a time."""

import re
from itertools import groupby

from tieout.core.document import Document, Place
from tieout.read import limits
from tieout.read.outline import Draft, outline
from tieout.read.pages import rejoined, unpaged, without_furniture
from tieout.read.text.paragraphs import paragraphs
from tieout.read.text.tables import with_tables
from tieout.read.text.tokens import Line, line_of

_STRANDED = re.compile(r"(?<=\d) ?\n ?(\)%?|%\)?)(?=[ $]*$)", re.M)  # the end of a figure, on a line of its own
_LEFT_BEHIND = re.compile(r"(?<!\S)([$€£¥]) ?\n[ \n]{0,4}(?=[(\d—–-])")  # the start of a figure, on the line before it
_PAGE_BREAK = re.compile(r"\f|^ *<PAGE> *\d* *$", re.M | re.I)


def read_text(text: str) -> Document:
    return Document(unpaged(outline(text_drafts(text, "", 1))))


def _with_whole_figures(text: str) -> str:
    return _LEFT_BEHIND.sub(r"\1", _STRANDED.sub(r"\1", text))


def text_drafts(text: str, prefix: str, first_page: int) -> list[Draft]:
    limits.require_within(text.count("\n"), limits.MAX_LINES, "lines")
    pages = [page for page in _PAGE_BREAK.split(text) if page.strip()]
    limits.require_within(len(pages), limits.MAX_PAGES, "pages")
    drafts: list[Draft] = []
    number = 1
    for page, content in enumerate(pages, first_page):
        lines = [line_of(number + index, raw) for index, raw in enumerate(_with_whole_figures(content).split("\n"))]
        number += len(lines)
        place = Place(prefix, page)
        for is_text, group in groupby(with_tables(lines, place), lambda item: isinstance(item, Line)):
            items = list(group)
            if is_text:
                drafts += paragraphs([item for item in items if isinstance(item, Line)], place)
            else:
                drafts += [item for item in items if isinstance(item, Draft)]
    return rejoined(without_furniture(drafts))
