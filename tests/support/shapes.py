"""A document's shape in forms that are easy to compare."""

from tieout.core.document import Document


def texts(document: Document) -> list[str]:
    return [block.text for block in document.blocks if block.kind != "table"]


def grids(document: Document) -> list[list[list[str]]]:
    tables = [block for block in document.blocks if block.kind == "table"]
    return [[[cell.text for cell in row] for row in table.rows if row] for table in tables]


def headers_over(document: Document, text: str) -> list[str]:
    """The cells above the one with this text that share a column with it."""
    for block in document.blocks:
        cells = [cell for row in block.rows for cell in row]
        for index, cell in enumerate(cells):
            if cell.text == text:
                return [above.text for above in cells[:index] if above.left < cell.right and cell.left < above.right]
    raise LookupError(text)
