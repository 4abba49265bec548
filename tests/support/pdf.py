"""Small PDFs, printed from the top of the page down, and views of what the reader finds in them."""

import io
from collections.abc import Sequence

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from tieout.core.document import Block, Document
from tieout.read.pdf import read_pdf

WIDTH, HEIGHT = 612, 792
PLAIN, BOLD, ITALIC = "Helvetica", "Helvetica-Bold", "Helvetica-Oblique"


class Printer:
    """`y` is the next baseline, measured from the top. `stops` are the right edges of a table's figures."""

    def __init__(self, stops: Sequence[float] = (440, 540), **options) -> None:
        self.buffer = io.BytesIO()
        self.canvas = Canvas(self.buffer, pagesize=(WIDTH, HEIGHT), invariant=True, **options)
        self.y, self.left, self.stops = 90.0, 72.0, stops

    def put(self, text, x, *, font=PLAIN, size=10, align="left", rise=0):
        self.canvas.setFont(font, size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, draw)(x, HEIGHT - self.y + rise, text)

    def line(self, text, *, x=None, after=20, **look):
        self.put(text, self.left if x is None else x, **look)
        self.y += after

    def paragraph(self, text, width=468):
        for line in simpleSplit(text, PLAIN, 10, width):
            self.line(line, after=12)
        self.y += 10

    def row(self, label, *figures, indent=0, after=15, font=PLAIN):
        self.put(label, self.left + indent, font=font)
        for figure, stop in zip(figures, self.stops, strict=False):
            self.put(figure, stop, align="right", font=font)
        self.y += after

    def rule(self, left, right):
        """Under the line that is about to be finished."""
        self.canvas.line(left, HEIGHT - self.y - 3, right, HEIGHT - self.y - 3)

    def statement(self):
        self.row("", "2031", "2030", font=BOLD)
        self.row("Net sales", "4,210", "3,905")
        self.row("Cost of sales", "(2,630)", "(2,488)")
        self.row("Gross profit", "1,580", "1,417", after=30)

    def page(self):
        self.canvas.showPage()
        self.y = 90.0

    def content(self) -> bytes:
        self.canvas.save()
        return self.buffer.getvalue()

    def read(self) -> Document:
        return read_pdf(self.content())


STATEMENT = [
    ["2031", "2030"],
    ["Net sales", "4,210", "3,905"],
    ["Cost of sales", "(2,630)", "(2,488)"],
    ["Gross profit", "1,580", "1,417"],
]


def tables(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.kind == "table"]


def grids(document: Document) -> list[list[list[str]]]:
    return [[[cell.text for cell in row] for row in table.rows if row] for table in tables(document)]


def texts(document: Document) -> list[str]:
    return [block.text for block in document.blocks if block.kind in ("heading", "paragraph")]
