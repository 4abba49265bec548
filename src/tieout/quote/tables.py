"""Rows of a table of figures, as text that can be quoted."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.core.ledger import Fact, Sentence
from tieout.core.period import Span
from tieout.quote.features import period_fit
from tieout.quote.prose import Prose

MOST_COLUMNS = 3
_SCALES = {3: "in thousands", 6: "in millions", 9: "in billions"}


def quoted_rows(prose: Prose, positions: Sequence[int], span: Span | None) -> tuple[str, list[Sentence]]:
    """The words that head some rows of one table, and each row with its figures for one period."""
    rows = [prose.cells(position) for position in positions]
    columns = _columns(prose, max(rows, key=len), span)
    quoted, scales = [], set[int]()
    for position, row in zip(positions, rows, strict=True):
        if cells := [cell for cell in row if cell.column in columns][:MOST_COLUMNS]:
            figures = ", ".join(f"{cell.qualifier if columns[1:] else ''} {cell.text}".strip() for cell in cells)
            quoted.append(replace(prose.sentences[position], id=cells[0].id, text=f"{prose.text(position)}: {figures}"))
            scales |= {cell.scale for cell in cells}
    heads = (*columns, *(words for scale, words in _SCALES.items() if scale in scales))
    return "; ".join(filter(None, heads)), quoted


def _columns(prose: Prose, row: Sequence[Fact], span: Span | None) -> list[str]:
    """Those of the period asked, or else of the latest."""
    spans = (prose.ledger.profile.calendar.span(cell.period) if cell.period else None for cell in row)
    asked = [cell for cell, own in zip(row, spans, strict=True) if span and own and period_fit(span, own) == 1]
    latest = max(asked or row, key=lambda cell: cell.end.toordinal() if cell.end else 0)
    cells = row if latest.form == "due" else [cell for cell in row if cell.period == latest.period]
    return list(dict.fromkeys(cell.column for cell in cells))[:MOST_COLUMNS]
