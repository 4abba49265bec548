"""A page, a section or a table for a spreadsheet: the text as text, and each figure as the number that is printed."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from tieout.core.extract import Extract, ExtractBlock, ExtractCell, ExtractRow
from tieout.extracts.text import figure_columns, flattened

if TYPE_CHECKING:
    from tieout.export.sheets import Sheet

LABEL_WIDTH, FIGURE_WIDTH, LONGEST_PARAGRAPH = 60, 17, 2000  # characters; a row can grow no taller than that text
_MARKS = re.compile(r"(?<=[\d)%—–-]) ?((?:\((?:\d\d?|[a-z])\)|[*†‡])+)$")
_PLAIN = re.compile(r"[^\w]*[\d,. ]*[^\w]*")


def extract_rows(extract: Extract) -> Iterator[Sequence[object]]:
    """For CSV, where a percentage keeps its sign."""
    yield from ([text] for text in _heading(extract))
    for block in extract.blocks:
        yield from ([line] for line in block.text.splitlines())
        body = (row for row in block.rows if not row.header)
        for is_header, texts in flattened(block.rows):
            row = None if is_header else next(body)
            yield [*map(_field, row.cells), *_marks(row)] if row else texts
    yield from ([each.title, each.page, each.id] for each in extract.others if not extract.blocks)


def extract_workbook(extract: Extract) -> bytes:
    from tieout.export.sheets import Book

    book = Book()
    columns = max((len(block.rows[0].cells) for block in extract.blocks if block.rows), default=0)
    sheet = book.sheet("Extract", (LABEL_WIDTH, *[FIGURE_WIDTH] * max(columns, 4)))
    sources = book.sheet(
        "Sources", (8, 60, 18, 22, 12, 7, 34), ("Cell", "Row", "As printed", "In base units", "Unit", "Page", "Id")
    )
    title, *cautions = _heading(extract)
    sheet.say(title, "title")
    for caution in cautions:
        sheet.say(caution, "quiet")
    for block in extract.blocks:
        sheet.skip()
        for line in block.text.splitlines():
            for piece in re.findall(rf"\S.{{0,{LONGEST_PARAGRAPH}}}(?=\s|$)|\S+", line):
                sheet.say(piece, "strong" if block.kind == "heading" else "")
                sources.add(f"A{sheet.rows}", f"{piece[:LABEL_WIDTH]}…", None, None, None, block.page, block.id)
        _write_table(block, sheet, sources)
    for each in extract.others if not extract.blocks else ():
        sheet.add(each.title, each.page, each.id)
    return book.content()


def _write_table(block: ExtractBlock, sheet: "Sheet", sources: "Sheet") -> None:
    from tieout.core.quantity import Quantity
    from tieout.export.sheets import Figure

    right = [column + 1 for column in figure_columns(block.rows)]
    for row in block.rows:
        texts = [*(cell.text for cell in row.cells), *_marks(row)]
        style = "header" if row.header else "strong" * row.bold
        line = sheet.add(*texts, style=style, right=right, indent=row.level)
        for column, cell in enumerate(row.cells, 1):
            target = sheet.grid.cell(line, column)
            if _is_number(cell):
                target.value, target.number_format = _held(cell)
                target.quotePrefix = False
            elif cell.span > 1:
                sheet.span(line, column, cell.span, is_centred=row.header and column > 1)
            if cell.id:
                value = None if cell.value is None else Figure(Quantity(cell.value))
                sources.add(target.coordinate, row.cells[0].text, cell.text, value, cell.unit, row.page, cell.id)


def _heading(extract: Extract) -> tuple[str, ...]:
    return extract.title, f"Source: {', '.join(filter(None, (extract.company, extract.place)))}", *extract.notes


def _is_number(cell: ExtractCell) -> bool:
    """One with a word of its own, as in "$1.2 billion", would lose it as a bare number."""
    return cell.number is not None and bool(_PLAIN.fullmatch(_MARKS.sub("", cell.text)))


def _held(cell: ExtractCell) -> tuple[float, str]:
    """Its value, and the format that shows it as printed."""
    assert cell.number is not None
    is_rate, places = "%" in cell.text, max(0, -int(cell.number.as_tuple().exponent))
    sign = next((f'"{each}"' for each in "$£€¥" if each in cell.text), "")
    is_grouped = abs(cell.number) < 1000 or not _MARKS.sub("", cell.text).isdigit()  # a year is not
    digits = f"{sign}{'#,##' * is_grouped}{Decimal(0):.{places}f}{'%' * is_rate}"
    dash = "" if any(map(str.isdigit, cell.text)) else ';"—"_)'
    return float(cell.number / 100 if is_rate else cell.number), f"{digits}_);({digits}){dash}"


def _field(cell: ExtractCell) -> Decimal | str | None:
    if not _is_number(cell):
        return cell.text
    return f"{cell.number}%" if "%" in cell.text else cell.number


def _marks(row: ExtractRow) -> list[str]:
    """The footnote marks of its figures, which a number cannot hold."""
    found = [match[1] for cell in row.cells if _is_number(cell) and (match := _MARKS.search(cell.text))]
    return [f"See {' '.join(dict.fromkeys(found))}"] if found else []
