"""A PDF's pages as pictures, and the rectangles to highlight on them."""

import io
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pypdfium2

from tieout.core.document import Box
from tieout.core.errors import InputError
from tieout.read.pdf import native
from tieout.read.pdf.pages import opened
from tieout.read.pdf.sheet import Frame
from tieout.web.viewer.align import Target, find
from tieout.web.viewer.highlight import Highlight, Rectangle

LONGEST_SIDE = 2200  # pixels
MARGIN = 2  # points by which a character may stand outside its paragraph's box


@dataclass(frozen=True, slots=True)
class _Character:
    text: str
    box: Box
    page: int


class PdfPages:
    def __init__(self, content: bytes) -> None:
        self._content = content
        with opened(content) as pdf:
            self.count = len(pdf)

    def picture(self, number: int) -> bytes:
        with opened(self._content) as pdf:
            try:
                with (
                    closing(pdf[number - 1]) as page,
                    closing(page.render(LONGEST_SIDE / max(page.get_size()))) as drawn,
                ):
                    image = drawn.to_pil().convert("RGB")
            except pypdfium2.PdfiumError as error:
                raise InputError(f"Page {number} of the PDF is damaged: download or save it again.") from error
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=2)
        return png.getvalue()

    def highlight(self, target: Target) -> Highlight:
        number = target.page or 1
        with opened(self._content) as pdf:
            lines = _sentence_lines(pdf, target, number) if target.sentence else []
            # A cell has its own box. So has a paragraph, which must do for a scan, whose page holds no characters.
            lines = lines or ([(number, target.box, not target.sentence)] if target.box else [])
            rectangles = tuple(_rectangle(page, box, pdf.get_page_size(page - 1), exact) for page, box, exact in lines)
        first = next((each for each in rectangles if each.figure), next(iter(rectangles), None))
        return Highlight(first.page if first else number, rectangles)


def _sentence_lines(pdf: Any, target: Target, number: int) -> list[tuple[int, Box, bool]]:
    page = _characters(pdf, number)
    inside = [each for each in page if target.box is None or _holds(target.box, each.box)]
    printed, found = inside, find(target, _text(inside), target.offset)
    if not found or found.sentence.stop >= len(_text(inside).rstrip()):
        # A paragraph's box covers only its first part, and the rest may be in the next column or on the next page.
        rest = page[page.index(inside[-1]) + 1 :] if inside else page
        longer = [*inside, *rest, *(_characters(pdf, number + 1) if number < len(pdf) else ())]
        if further := find(target, _text(longer), target.offset):
            printed, found = longer, further
    if not found:
        return []
    return [
        (page_number, box, is_figure)
        for span, is_figure in ((found.sentence, False), (found.figure, True))
        for page_number, box in _lines(printed[span.start : span.stop])
    ]


def _characters(pdf: Any, number: int) -> list[_Character]:
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as textpage:
        handle, indexes = native.handle_of(textpage.raw), list(range(textpage.count_chars()))
        turns = page.get_rotation() // 90
        boxes = Frame(number, page.get_bbox(), turns, turns).boxes(native.char_boxes(handle, indexes)).tolist()
        codes = [min(native.char_code(handle, index), sys.maxunicode) for index in indexes]
    return [_Character(chr(code), tuple(box), number) for code, box in zip(codes, boxes, strict=True) if code > 32]


def _text(characters: Sequence[_Character]) -> str:
    return "".join(each.text for each in characters)


def _holds(outer: Box, inner: Box) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] - MARGIN <= x <= outer[2] + MARGIN and outer[1] - MARGIN <= y <= outer[3] + MARGIN


def _lines(characters: Sequence[_Character]) -> list[tuple[int, Box]]:
    lines: list[tuple[int, Box]] = []
    for each in characters:
        left, top, right, bottom = each.box
        if lines and lines[-1][0] == each.page and (line := lines[-1][1])[1] <= (top + bottom) / 2 <= line[3]:
            lines[-1] = each.page, (min(line[0], left), min(line[1], top), max(line[2], right), max(line[3], bottom))
        else:
            lines.append((each.page, each.box))
    return lines


def _rectangle(page: int, box: Box, size: tuple[float, float], is_figure: bool) -> Rectangle:
    (left, top, right, bottom), (width, height) = box, size
    return Rectangle(page, left / width, top / height, (right - left) / width, (bottom - top) / height, is_figure)
