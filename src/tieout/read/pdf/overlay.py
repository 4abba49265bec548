"""For maintainers: a page with what the reader found drawn over it."""

from contextlib import closing

from PIL import Image, ImageDraw

from tieout.core.document import Block, Box, Document
from tieout.core.errors import InputError
from tieout.read.pdf import read_pdf
from tieout.read.pdf.pages import opened

_SCALE = 2  # pixels to the point
_BLOCK_COLOURS = {"heading": (220, 0, 0), "paragraph": (0, 90, 220), "table": (0, 150, 0), "figure": (200, 0, 200)}
_COLUMN_COLOURS = ((255, 190, 0), (0, 190, 255), (255, 80, 160), (60, 210, 90))


def draw_page(content: bytes, page: int, document: Document | None = None) -> Image.Image:
    """Outline a page's blocks by kind, in reading order, and tint each cell by its column.

    Pass the file's `document` to save reading it again for each page.
    """
    with opened(content) as pdf:
        if not 1 <= page <= len(pdf):
            raise InputError(f"The PDF has no page {page}: choose one from 1 to {len(pdf)}.")
        with closing(pdf[page - 1]) as shown:
            image: Image.Image = shown.render(scale=_SCALE).to_pil().convert("RGB")
    canvas = ImageDraw.Draw(image, "RGBA")
    order = 0
    for block in (document or read_pdf(content)).blocks:
        _draw_cells(canvas, block, page)
        if block.place.page == page and block.place.box:
            order += 1
            box, colour = _pixels(block.place.box, margin=3), _BLOCK_COLOURS[block.kind]
            canvas.rectangle(box, outline=colour, width=2)
            canvas.text((box[0] - 3, box[1]), str(order), fill=colour, anchor="ra", font_size=14)
    return image


def _draw_cells(canvas: ImageDraw.ImageDraw, block: Block, page: int) -> None:
    """A cell that spans columns is marked with the first and last of them, counting from 0."""
    for cell in (cell for row in block.rows for cell in row):
        if cell.place.page == page and cell.place.box:
            box, colour = _pixels(cell.place.box, margin=0), _COLUMN_COLOURS[cell.left % len(_COLUMN_COLOURS)]
            canvas.rectangle(box, fill=(*colour, 60), outline=colour)
            if cell.right - cell.left > 1:
                canvas.text((box[2] + 3, box[1]), f"{cell.left}-{cell.right - 1}", fill=(220, 0, 0), font_size=13)


def _pixels(box: Box, margin: int) -> Box:
    left, top, right, bottom = (_SCALE * side for side in box)
    return left - margin, top - margin, right + margin, bottom + margin
