"""Sheets to blocks in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from tieout.core.document import Block
from tieout.read.outline import Draft
from tieout.read.pdf.columns import columns_of
from tieout.read.pdf.continued import join_continued
from tieout.read.pdf.figures import Figure, take_figures
from tieout.read.pdf.grids import grid_of, without_cut_column
from tieout.read.pdf.lines import Line, lines_of
from tieout.read.pdf.paragraphs import leading_of, paragraphs_of
from tieout.read.pdf.sheet import Sheet, place_of
from tieout.read.pdf.tables import find_tables


def drafts_of(sheets: list[Sheet], notices: list[str]) -> list[Draft]:
    """Every column of every page joins one run of lines, so that paragraphs and tables flow over the breaks."""
    lines: list[Line] = []
    figures: list[tuple[int, Draft]] = []
    for sheet in sheets:
        found = take_figures(sheet)
        printed = [line for column in columns_of(sheet.spans, sheet.rules) for line in lines_of(column, sheet)]
        figures += [(len(lines) + _position(figure, printed), Draft(figure.block)) for figure in found]
        lines += printed
    ordered = sorted([*figures, *_text_drafts(lines, notices)], key=lambda entry: entry[0])
    return join_continued([draft for _, draft in ordered])


def _position(figure: Figure, lines: list[Line]) -> int:
    """How many of the page's lines are read before a figure."""
    above = [i for i, line in enumerate(lines) if line.baseline < figure.top and line.margins[0] < figure.left + 50]
    return above[-1] + 1 if above else 0


def _text_drafts(lines: list[Line], notices: list[str]) -> Iterator[tuple[int, Draft]]:
    """Each paragraph and table, with the index of its first line."""
    leading, done = leading_of(lines), 0
    for table in find_tables(lines):
        try:
            block = _table(lines[table.start : table.stop])
        except (ArithmeticError, ValueError, LookupError):
            page = lines[table.start].frame.page
            notices.append(f"A table on page {page} could not be laid out, so it was read as plain text.")
            continue
        if (whole := without_cut_column(block.rows)) != block.rows:
            notices.append(f"A table runs off the edge of page {block.place.page}, so its last column was left out.")
            block = replace(block, rows=whole)
        yield from paragraphs_of(lines, range(done, table.start), leading)
        yield table.start, Draft(block)
        done = table.stop
    yield from paragraphs_of(lines, range(done, len(lines)), leading)


def _table(lines: list[Line]) -> Block:
    shown = [lines[0], *takewhile(lambda line: line.pitch is not None, lines[1:])]
    place = place_of([span for line in shown for span in line.spans], lines[0].frame)
    return Block("table", "", place, rows=grid_of(lines))
