"""An earnings sheet as a workbook, whose changes and checks are formulas over the printed figures."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from tieout.core.earnings import EarningsRow, EarningsSheet, Guidance, Reconciliation
from tieout.core.ledger import Fact
from tieout.core.metric_table import TableCell
from tieout.core.quantity import Quantity
from tieout.export.earnings_layout import citations_in, name_of, places, subtitle_of, title_of, verdict_of
from tieout.export.remarks import source_of
from tieout.export.sheets import Book, Figure, Sheet
from tieout.export.workbook import KEY, Model

_GUIDANCE = {
    **{"Metric": 34, "Period": 14, "Unit": 14, "Low": 12, "High": 12, "Low before": 12, "High before": 12},
    **{"Move": 12, "Actual": 12, "Came in": 10, "Source": 90},
}
_MILLIONS = 6


def earnings_workbook(earnings: EarningsSheet, facts: Mapping[str, Fact]) -> bytes:
    book = Book()
    sheet = book.sheet("Earnings", (62, 16, 14, 14, 12, 26))
    guidance = book.sheet("Guidance", tuple(_GUIDANCE.values()), tuple(_GUIDANCE), (4, 5, 6, 7, 9))
    model = Model(book, facts, citations_in(earnings))
    sheet.say(title_of(earnings), "title")
    sheet.say(subtitle_of(earnings), "quiet")
    blocks = {"Headlines": earnings.headlines, "Segments": earnings.segments, "Key measures": earnings.kpis}
    for title, rows in blocks.items():
        if rows:
            sheet.skip()
            sheet.add(
                title, "Unit", earnings.period, "Year before", "Change", "Source", style="header", right=(3, 4, 5)
            )
        for row in rows:
            _write_row(row, sheet, model, earnings.document)
    for bridge in earnings.reconciliations:
        sheet.skip()
        sheet.add("Reconciliation", "Unit", earnings.period, None, None, "Source", style="header", right=(3,))
        _write_bridge(bridge, sheet, model, earnings.document)
    for entry in (*earnings.guidance, *earnings.against_guidance):
        _write_guidance(entry, guidance, model)
    sheet.skip()
    for note in (*earnings.notes, KEY):
        sheet.say(note, "quiet")
    return book.content()


def _write_row(row: EarningsRow, sheet: Sheet, model: Model, document: str) -> None:
    name, cells = name_of(row), (row.current, row.year_before, row.change)
    current, *others = (model.figure(cell, sheet, name) or cell.text for cell in cells)
    source = places([*row.current.citations, *row.year_before.citations], document)
    unit = current.unit if isinstance(current, Figure) else ""
    sheet.add(name, unit, current, *others, source, style=("", "quiet", "", "", "", "quiet"), right=(5,))


def _write_bridge(bridge: Reconciliation, sheet: Sheet, model: Model, document: str) -> None:
    first = sheet.rows + 1
    for row in (bridge.start, *bridge.steps, bridge.end):
        figure = model.figure(row.figure, sheet, row.label)
        assert figure, "every row of a bridge is printed"
        look, source = "total" * (row is bridge.end), places(row.figure.citations, document)
        looks, indent = (look, "quiet", look, "", "", "quiet"), int(row in bridge.steps)
        sheet.add(row.label, figure.unit, figure, None, None, source, style=looks, indent=indent)
    assert figure
    formula = f"ROUND(C{sheet.rows}-SUM(C{first}:C{sheet.rows - 1}),6)"
    gap = Figure(Quantity(bridge.gap, bridge.end.figure.unit), formula, figure.scale)
    sheet.add("Difference", gap.unit, gap, None, None, verdict_of(bridge), style="quiet")


def _write_guidance(entry: Guidance, sheet: Sheet, model: Model) -> None:
    before = (entry.previous.low, entry.previous.high) if entry.previous else (None, None)
    ends = _ends((entry.low, entry.high, *before), entry.unit)
    actual = model.figure(entry.actual or TableCell(), sheet, entry.metric)
    actual = actual and Figure(actual.value, actual.formula, next(filter(None, ends)).scale)
    cited = dict.fromkeys(map(source_of, (*entry.citations, *(entry.previous.citations if entry.previous else ()))))
    unit = next((end.unit for end in ends if end), "")
    looks = ("", "", "quiet", *["input"] * len(ends), "", "", "", "quiet")
    sheet.add(entry.metric, entry.period, unit, *ends, entry.move, actual, entry.outcome, "\n".join(cited), style=looks)


def _ends(values: Sequence[Decimal | None], unit: str | None) -> list[Figure | None]:
    scale = _MILLIONS if any(abs(value).adjusted() >= _MILLIONS for value in values if value) else 0
    return [None if value is None else Figure(Quantity(value, unit), scale=scale) for value in values]
