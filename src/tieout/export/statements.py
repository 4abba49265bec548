"""Statements as a workbook to keep: inputs in place, live subtotals, checks, and a source for every figure."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import quote

from openpyxl.utils import get_column_letter

from tieout.core.answer import Citation
from tieout.core.ledger import Fact
from tieout.core.metric_table import TableCell
from tieout.core.quantity import Quantity
from tieout.core.statement import STATEMENTS, FinancialStatement, StatementColumn
from tieout.export.sheets import Book, Figure, Sheet
from tieout.ledger.ties.footing import Sum
from tieout.program.syntax import parse

APP = "http://127.0.0.1:8000/#/source/"  # where `tieout serve` listens unless it is told otherwise
FIRST_COLUMN, HEADER_ROWS = 3, 5
_SOURCES = {"Row": 60, "Column": 34, "Value": 20, "As printed": 14, "Document": 28, "Page": 7, "Id": 28}
_VALUE, _PAGE, _ID = 3, 6, 7
_UNAUDITED = ": unaudited."
_KEY = (
    "Blue figures are as printed, and each links to its source. Black ones are formulas. Figures are held in full, "
    "and shown in their unit. A total that misses its rows by the filing's own rounding is as printed. "
    "An empty cell is not zero."
)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the library knows of the cited figures."""

    facts: Mapping[str, Fact]
    sums: Mapping[str, Sum]  # by the ids of their totals
    filenames: Mapping[str, str]  # by document


@dataclass(frozen=True, slots=True)
class _Check:
    name: str
    period: str
    gap: Figure
    slack: Decimal


def statements_workbook(statements: Sequence[FinancialStatement], evidence: Evidence) -> bytes:
    book = Book()
    # Every sheet has every period, so that a column is the same period on all of them.
    columns = {column.period: column for each in statements for column in each.columns}
    is_same = len({tuple(column.period for column in each.columns) for each in statements}) == 1
    periods = list(columns) if is_same else sorted(columns, key=lambda period: columns[period].end)
    widths = (58, 14, *[15] * len(periods))
    sheets = [book.sheet(STATEMENTS[each.statement], widths) for each in statements]
    checks, notes = (
        book.sheet("Checks", widths),
        book.sheet("Notes", (22, 44, 16, 110), ("Statement", "Row", "Period", "Note")),
    )
    sources = _Sources(book.sheet("Sources", tuple(_SOURCES.values()), tuple(_SOURCES), [_VALUE]), evidence)
    grids = [_Grid(each, sheet, periods, sources) for each, sheet in zip(statements, sheets, strict=True)]
    for grid in grids:
        grid.write()
    for notes_of in (_column_notes, _row_notes):  # recasts and breaks come first
        for grid in grids:
            for note in notes_of(grid.statement):
                notes.add(grid.sheet.title, *note)
    _write_checks(checks, periods, [*_identities(grids), *(check for grid in grids for check in grid.checks)])
    return book.content()


class _Sources:
    """A row for each cited figure. Its value is typed there unless it is typed in a statement."""

    def __init__(self, sheet: Sheet, evidence: Evidence) -> None:
        self.sheet, self.evidence = sheet, evidence
        self.rows: dict[str, int] = {}

    def reference(self, cited: Citation, seen_from: Sheet, typed_at: str | None = None) -> str:
        if cited.id not in self.rows:
            fact = self.evidence.facts[cited.id]
            value, styles = (
                Figure(fact.quantity, typed_at),
                ["", "", "" if typed_at else "input", "", "", "link", "link"],
            )
            place = cited.row, cited.column, value, cited.text, cited.document, cited.page or "Open", cited.id
            row = self.rows[cited.id] = self.sheet.add(*place, style=styles)
            file = quote(self.evidence.filenames[cited.document])
            self.sheet.link(
                row, _PAGE, f"{file}#page={cited.page or 1}", "The file, if it is in this workbook's folder"
            )
            self.sheet.link(row, _ID, APP + cited.id, "The figure on its page, while `tieout serve` is running")
        return self.sheet.reference(self.rows[cited.id], _VALUE, seen_from)


class _Grid:
    """One statement's sheet."""

    def __init__(self, statement: FinancialStatement, sheet: Sheet, periods: Sequence[str], sources: _Sources) -> None:
        self.statement, self.sheet, self.periods, self.sources = statement, sheet, periods, sources
        self.facts, self.checks = sources.evidence.facts, list[_Check]()
        self.cells = {
            (number, column.period): cell
            for number, row in enumerate(statement.rows, HEADER_ROWS + 1)
            for column, cell in zip(statement.columns, row.cells, strict=True)
            if cell.value is not None
        }
        self.rows = {cited.id: number for (number, _), cell in self.cells.items() for cited in cell.citations}
        self.totals = {place: parts for place in self.cells if (parts := self._parts(*place))}
        self.live = {place: parts for place, parts in self.totals.items() if not self._rounding(*place)}

    def write(self) -> None:
        self._write_header()
        # First, so that a derived figure finds the printed ones where they are typed.
        for place, cell in self.cells.items():
            if not cell.derived and place not in self.live:
                typed_at = f"{'-' * self._is_turned(cell)}{self.reference(*place, self.sources.sheet)}"
                self.sources.reference(cell.citations[0], self.sheet, typed_at)
        for number, row in enumerate(self.statement.rows, HEADER_ROWS + 1):
            places = [(number, period) for period in self.periods]
            scale = min((self._fact(place).scale for place in places if place in self.cells), default=0)
            figures = [self._figure(place, row.label, scale) if place in self.cells else None for place in places]
            unit = next((figure.unit for figure in figures if figure), None)
            look = "total" if row.total else "" if unit is not None else "strong"
            styles = [look, "quiet", *(self._style(place, row.total) for place in places)]
            self.sheet.add(row.label, unit, *figures, style=styles, indent=row.level)
            for place in (place for place in places if place in self.cells and not self.cells[place].derived):
                cited = self.cells[place].citations[0]
                where = f"{cited.document}, page {cited.page}" if cited.page else cited.document
                self.sheet.link(number, self._column(place[1]), f"#{self.sources.reference(cited, self.sheet)}", where)
        self.sheet.skip()
        self.sheet.say(_KEY, "quiet")
        if any(cell.derived for cell in self.cells.values()):
            self.sheet.say(
                "Shaded figures are derived from other periods, such as the year less nine months.", "derived"
            )

    def reference(self, row: int, period: str, seen_from: Sheet) -> str:
        return self.sheet.reference(row, self._column(period), seen_from)

    def line(self, names: Sequence[str], period: str) -> tuple[int, TableCell] | None:
        """The first row that is one of some standard lines."""
        own = ((row, cell) for (row, each), cell in self.cells.items() if each == period)
        return next(((row, cell) for row, cell in own if self.facts[cell.citations[0].id].line in names), None)

    def _write_header(self) -> None:
        described = {column.period: column for column in self.statement.columns}
        columns, right = (
            [described.get(period) for period in self.periods],
            range(FIRST_COLUMN, len(self.sheet.widths) + 1),
        )
        self.sheet.say(f"{self.statement.company}: {self.sheet.title.lower()}", "title")
        self.sheet.add(None, "Unit", *self.periods, style="header", right=right)
        self.sheet.add("Period end", None, *(each.end if each else None for each in columns), style="band")
        self.sheet.add(
            "From", None, *("\n".join(each.documents) if each else None for each in columns), style="small", right=right
        )
        self.sheet.add("Basis", None, *(_basis(each) if each else None for each in columns), style="small", right=right)
        self.sheet.freeze(columns=2)
        for column in (each for each in self.statement.columns if not each.comparable):
            self.sheet.rule_before(self._column(column.period))

    def _figure(self, place: tuple[int, str], label: str, scale: int) -> Figure:
        cell = self.cells[place]
        quantity = Quantity(_value(cell), cell.unit)
        if place in self.totals:
            gap = Figure(Quantity(Decimal(0), cell.unit), self._gap(*place), scale)
            self.checks.append(_Check(f"{self.sheet.title}: {label} is as printed", place[1], gap, Decimal(1)))
        if place in self.live:
            return Figure(quantity, self._sum(*place), scale)
        return Figure(quantity, self._stated(cell, self.sheet) if cell.derived else None, scale)

    def _gap(self, row: int, period: str) -> str:
        """Between a total's rows and its printed figure, beyond the filing's own rounding."""
        checks = self.sources.sheet  # any other sheet will do, to give references in full
        total = self.reference(row, period, checks)
        if (row, period) in self.live:
            return f"{total}-({self._stated(self.cells[row, period], self.sheet)})"
        parts = self.totals[row, period].items()
        terms = "".join("+-"[sign < 0] + self.reference(part, period, checks) for part, sign in parts)
        return f"{terms.removeprefix('+')}-{total}{self._rounding(row, period):+f}"

    def _rounding(self, row: int, period: str) -> Decimal:
        terms = (sign * _value(self.cells[part, period]) for part, sign in self.totals[row, period].items())
        return _value(self.cells[row, period]) - sum(terms)

    def _stated(self, cell: TableCell, seen_from: Sheet) -> str:
        """Its program, over the Sources sheet."""
        cited = {citation.id: citation for citation in cell.citations}
        signs = _signs(parse(cell.program or ""))
        terms = (f"{'+' if sign > 0 else '-'}{self.sources.reference(cited[key], seen_from)}" for key, sign in signs)
        return "".join(terms).removeprefix("+")

    def _parts(self, row: int, period: str) -> dict[int, int]:
        """The rows that a total is the sum of, with their signs, if they all have figures and foot to it."""
        cell = self.cells[row, period]
        found = self.sources.evidence.sums.get(cell.citations[0].id)
        if found is None or cell.unit == "percent":
            return {}
        signs = {self.rows.get(fact.id, 0): (sign, fact) for sign, fact in found.parts}
        parts = {
            part: sign * self._turn(self.cells[part, period], fact) * self._turn(cell, found.total)
            for part, (sign, fact) in signs.items()
            if (part, period) in self.cells
        }
        gap = abs(sum(sign * _value(self.cells[part, period]) for part, sign in parts.items()) - _value(cell))
        is_whole = len(parts) == len(found.parts) or not gap
        return parts if is_whole and gap <= found.total.last_digit * len(cell.citations) * (len(parts) + 1) / 2 else {}

    def _sum(self, row: int, period: str) -> str:
        """A range where it can be one, so that a row which is put inside it counts.

        It takes in the blank rows that other periods add, so that it is the same in every column where it can be.
        """
        others = {part: sign for each in self.periods for part, sign in self.live.get((row, each), {}).items()}
        blank = {part: sign for part, sign in others.items() if self._is_blank(part, period)}
        parts, letter = self.live[row, period] | blank, get_column_letter(self._column(period))
        runs: list[list[int]] = []
        for part in sorted(parts):
            between = range(runs[-1][-1] + 1, part) if runs else ()
            is_next = not any((other, each) in self.cells for other in between for each in self.periods)
            if runs and parts[runs[-1][0]] == parts[part] and is_next:
                runs[-1].append(part)
            else:
                runs.append([part])
        terms = (
            "+-"[parts[run[0]] < 0] + (f"SUM({letter}{run[0]}:{letter}{run[-1]})" if run[1:] else f"{letter}{run[0]}")
            for run in runs
        )
        return "".join(terms).removeprefix("+")

    def _is_blank(self, row: int, period: str) -> bool:
        cell = self.cells.get((row, period))
        return not (cell and cell.value) and (row, period) not in self.live

    def _style(self, place: tuple[int, str], is_total: bool) -> str:
        cell = self.cells.get(place)
        own = "derived" if cell and cell.derived else "" if place in self.live else "input"
        return f"{own} {'total' * is_total}"

    def _turn(self, cell: TableCell, fact: Fact) -> int:
        return dict(_signs(parse(cell.program or ""))).get(fact.id, 1)

    def _is_turned(self, cell: TableCell) -> bool:
        return self._turn(cell, self.facts[cell.citations[0].id]) < 0

    def _fact(self, place: tuple[int, str]) -> Fact:
        return self.facts[self.cells[place].citations[0].id]

    def _column(self, period: str) -> int:
        return FIRST_COLUMN + self.periods.index(period)


def _identities(grids: Sequence[_Grid]) -> Iterator[_Check]:
    """That the balance sheet balances."""
    by_kind = {grid.statement.statement: grid for grid in grids}
    balances, elsewhere = by_kind.get("balance_sheet"), grids[0].sources.sheet
    for period in grids[0].periods if balances else ():
        assert balances
        assets, claims = (balances.line([name], period) for name in ("total_assets", "liabilities_and_equity"))
        if assets and claims:
            gap = Quantity(_value(assets[1]) - _value(claims[1]), assets[1].unit)
            formula = "-".join(balances.reference(row, period, elsewhere) for row, _ in (assets, claims))
            fact = balances.facts[assets[1].citations[0].id]
            yield _Check(
                "Assets equal liabilities and equity", period, Figure(gap, formula, fact.scale), fact.last_digit
            )


def _write_checks(sheet: Sheet, periods: Sequence[str], checks: Sequence[_Check]) -> None:
    by_name: dict[str, dict[str, _Check]] = {}
    for check in checks:
        name = check.name
        while check.period in by_name.setdefault(name, {}):  # two totals may have one label
            name += " "
        by_name[name][check.period] = check
    if not by_name:
        return
    first, last = 4, 3 + len(by_name)
    sheet.say(
        "Each figure is a gap, and should be nil. Change an input, and the totals that rest on it show here.", "quiet"
    )
    sheet.add("Check", "Unit", *periods, style="header", right=range(FIRST_COLUMN, FIRST_COLUMN + len(periods)))
    verdicts = []
    for column, period in enumerate(periods, FIRST_COLUMN):
        own = [check for check in checks if check.period == period]
        slack, gaps = (
            max((check.slack for check in own), default=0),
            f"{get_column_letter(column)}{first}:{get_column_letter(column)}{last}",
        )
        holds = all(isinstance(gap := check.gap.value, Quantity) and abs(gap.value) <= slack for check in own)
        formula = f'IF(MAX(MAX({gaps}),-MIN({gaps}))<={slack:f},"OK","BREAK")'
        verdicts.append(Figure("OK" if holds else "BREAK", formula) if own else None)
    sheet.add("All checks", None, *verdicts, style="total")
    sheet.freeze(columns=2)
    for name, own_checks in by_name.items():
        gaps_shown = [own_checks[period].gap if period in own_checks else None for period in periods]
        sheet.add(
            name.strip(),
            next(gap.unit for gap in gaps_shown if gap),
            *gaps_shown,
            style=["", "quiet", *[""] * len(periods)],
        )


def _column_notes(statement: FinancialStatement) -> Iterator[tuple[str, str, str]]:
    unaudited = []
    for place, column in enumerate(statement.columns):
        yield from (("All", column.period, note) for note in column.notes)
        if any(note.endswith(_UNAUDITED) for row in statement.rows for note in row.cells[place].notes):
            unaudited.append(column.period)
    if unaudited:
        yield "All", ", ".join(unaudited), "Unaudited."


def _row_notes(statement: FinancialStatement) -> Iterator[tuple[str, str, str]]:
    for row in statement.rows:
        periods: dict[str, list[str]] = {}
        for column, cell in zip(statement.columns, row.cells, strict=True):
            for note in dict.fromkeys(_cell_notes(cell, column)):
                periods.setdefault(note, []).append(column.period)
        yield from ((row.label, ", ".join(named), note) for note, named in periods.items())


def _cell_notes(cell: TableCell, column: StatementColumn) -> Iterator[str]:
    """Without what its column's notes and header say."""
    if cell.reason and column.derived:
        yield f"Empty: {cell.reason}"
    said = ("The figures for ", "It is ") if column.recast_in else ("The figures for ",)
    for note in (note for note in cell.notes if not note.startswith(said) and not note.endswith(_UNAUDITED)):
        document, _, label = note.partition(" calls it ")
        yield f"Printed as {label}" if document in column.documents else note


def _basis(column: StatementColumn) -> str:
    words = ["Derived" if column.derived else "", "Recast" if column.recast_in else ""]
    said = ", ".join(filter(None, words)).capitalize() or ("As reported" if column.documents else "No filing")
    return said if column.comparable else f"{said}; new basis"


def _signs(node: ast.expr, sign: int = 1) -> Iterator[tuple[str, int]]:
    """The terms of a statement's cell, which only adds and subtracts."""
    match node:
        case ast.Name(id=name):
            yield name, sign
        case ast.UnaryOp(operand=operand):
            yield from _signs(operand, -sign)
        case ast.BinOp(left=left, op=operator, right=right):
            yield from _signs(left, sign)
            yield from _signs(right, -sign if isinstance(operator, ast.Sub) else sign)


def _value(cell: TableCell) -> Decimal:
    assert cell.value is not None
    return cell.value
