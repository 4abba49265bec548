"""Images and charts, with their captions and the text inside them."""

import re
from dataclasses import dataclass

from tieout.core.document import Block, Box
from tieout.read.pdf.lines import level_groups
from tieout.read.pdf.sheet import Sheet, Span, enclose
from tieout.read.pdf.tokens import is_amount

_CAPTION = re.compile(r"(?:fig(?:ure|\.)|chart|graph|exhibit|diagram) ?\d", re.I)
_LABEL_REACH = 1.6  # ems from the drawing to its axis labels and legend
_CAPTION_REACH = 4


@dataclass(frozen=True, slots=True)
class Figure:
    block: Block
    top: float
    left: float


def take_figures(sheet: Sheet) -> list[Figure]:
    """Move each picture's text from the sheet into a figure. A picture behind prose or a table is only a backdrop."""
    figures = []
    width, height = sheet.frame.size
    for picture, drawn in sheet.pictures:
        inside = [span for span in sheet.spans if _within(span, picture, 0)]
        rows = [line for line in level_groups(sheet.spans) if _is_table_row(line)]
        if _is_body_text(inside, rows) or (inside and _area(picture) > 0.7 * width * height):
            continue
        labels = _labels(sheet.spans, picture, {span for row in rows for span in row}) if drawn else inside
        box = enclose([picture, *(span.box for span in labels)])
        caption = _caption([span for span in sheet.spans if span not in labels], box)
        sheet.spans = [span for span in sheet.spans if span not in labels]
        texts = [caption, *(" ".join(span.text for span in line) for line in level_groups(labels))]
        place = sheet.frame.place(box, (picture[0], picture[1]))
        figures.append(Figure(Block("figure", "\n".join(texts), place), box[1], box[0]))
    return figures


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _within(span: Span, box: Box, reach: float) -> bool:
    left, top, right, bottom = span.box
    margin = reach * span.size
    x_slack = margin + (right - left) / 2 if reach else 0
    return box[0] - x_slack < span.centre < box[2] + x_slack and bottom > box[1] - margin and top < box[3] + margin


def _is_table_row(line: list[Span]) -> bool:
    return sum(map(str.isalpha, line[0].text)) > 3 and sum(is_amount(span.text) for span in line) > 1


def _is_body_text(inside: list[Span], rows: list[list[Span]]) -> bool:
    crossed = sum(any(span in inside for span in row) for row in rows)
    return crossed > 1 or sum(len(span.words) > 6 for span in inside) > 2


def _labels(spans: list[Span], picture: Box, rows: set[Span]) -> list[Span]:
    """What is inside the picture, and the short texts at its edges."""
    return [
        span
        for span in spans
        if _within(span, picture, 0)
        or (_within(span, picture, _LABEL_REACH) and _is_tick(span, picture) and span not in rows)
    ]


def _is_tick(span: Span, picture: Box) -> bool:
    """An axis label or a legend's entry, as against a title."""
    is_title = span.bold and span.baseline < picture[1] and not is_amount(span.text)
    is_short = len(span.words) < (6 if span.size < 7 else 3) and not span.text.endswith(".")
    return is_short and not is_title and span.size < (8 if span.bold else 13)


def _caption(spans: list[Span], box: Box) -> str:
    """A numbered caption above or below, or else a short line just above. It stays in the text as well."""
    beside = [span for span in spans if span.right > box[0] and span.left < box[2]]
    above = [span for span in beside if 0 < box[1] - span.baseline < _CAPTION_REACH * span.size]
    below = [span for span in beside if 0 < span.baseline - box[3] < _CAPTION_REACH * span.size]
    numbered = [span for span in (*above, *below) if _CAPTION.match(span.text)]
    titles = [span for span in above if span.bold or (span.text[0].isupper() and not span.text.endswith("."))]
    return " ".join(span.text for span in numbered[:1] or sorted(titles, key=lambda span: span.baseline))
