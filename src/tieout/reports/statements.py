"""A company's three statements, joined across its filings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from tieout.books.books import Books
from tieout.books.item import Item, agree, derived
from tieout.books.joining import JoinedRow, Printing
from tieout.books.printed import PrintedStatement
from tieout.core.citations import cite_fact, qualifications
from tieout.core.errors import InputError
from tieout.core.ledger import Fact
from tieout.core.metric_table import TableCell
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.core.statement import STATEMENTS, FinancialStatement, StatementKind, StatementRow
from tieout.program.bound import Bound, unwrapped
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale, steps
from tieout.reports.periods import quarters_in, read_periods, spans_of
from tieout.reports.statement_columns import Column, Columns, Part
from tieout.reports.statement_layout import Heading, Placed, lay_out

_NOT_PRINTED = TableCell(reason="The statement prints no figure here.")


def make_statements(
    books: Books, periods: str | Sequence[str] | None, quarterly: bool, as_reported: bool
) -> list[FinancialStatement]:
    """Those of the three that the filings print. Without a fiscal year in them, their quarters."""
    name = books.company or books.ledgers[0].name
    kinds = {kind: Columns(books, kind, as_reported) for kind in STATEMENTS if books.statements[kind]}
    if not kinds:
        raise InputError(f"No statement was found in the filings of {name}: add a report or a release that has them.")
    if runs := read_periods(periods):
        spans = spans_of(runs, books)
        chosen = {kind: list(map(each.of, quarters_in(spans) if quarterly else spans)) for kind, each in kinds.items()}
    else:
        chosen = {kind: each.years() for kind, each in kinds.items()}
        flows = [columns for kind, columns in chosen.items() if kind != "balance_sheet"]
        if quarterly or not any(flows or chosen.values()):
            chosen = {kind: each.quarters() for kind, each in kinds.items()}
    if not any(column.parts for columns in chosen.values() for column in columns):
        asked = "those periods" if runs else "any quarter"
        raise InputError(f"The filings of {name} print no statement for {asked}: add the reports that have them.")
    return [
        FinancialStatement(
            company=name,
            statement=kind,
            columns=tuple(kinds[kind].described(columns)),
            rows=tuple(_rows(books, kind, columns)),
        )
        for kind, columns in chosen.items()
    ]


def _rows(books: Books, kind: StatementKind, columns: Sequence[Column]) -> Iterator[StatementRow]:
    parts = [part for column in columns for part in column.parts]
    sources = sorted({part.statement for part in parts}, key=lambda each: _precedence(each, books, kind))
    rows = [row for row in books.statement_rows[kind] if any(_fact(row, part) for part in parts)]
    for each in lay_out(rows, sources):
        if isinstance(each, Heading):
            yield StatementRow(label=each.label, level=each.level, total=False, cells=(TableCell(),) * len(columns))
        else:
            total = any(fact.id in each.printing.statement.sums for fact in each.printing.row.figures.values())
            named = each.printing if total else _naming(each, sources)
            cells = _Cells(books, each, named, rows, _turn(each.printing, sources[0], rows))
            yield StatementRow(
                label=named.row.first.label,
                level=len(each.path),
                total=total,
                cells=tuple(map(cells.under, columns)),
            )


def _naming(placed: Placed, sources: Sequence[PrintedStatement]) -> Printing:
    """The latest printing whose label holds for all the periods: one that names a business may hold for one alone."""
    printings = [placed.row.by_statement[each] for each in sources if each in placed.row.by_statement]
    general = (each for each in printings if not each.names and not placed.printing.names <= each.words)
    return next(general, placed.printing)


def _precedence(statement: PrintedStatement, books: Books, kind: StatementKind) -> tuple[int, int]:
    return books.sources.ages[statement.ledger.name], books.statements[kind].index(statement)


def _turn(printing: Printing, latest: PrintedStatement, rows: Sequence[JoinedRow]) -> int:
    """-1 for a row that the latest statement lacks, where that turns the sign of the rows that it is summed with."""
    own = printing.statement
    turns = {
        fact.id: row.signs[row.by_statement[own]] * row.signs[row.by_statement[latest]]
        for row in rows
        if own is not latest and own in row.by_statement and latest in row.by_statement
        for fact in row.by_statement[own].row.figures.values()
    }
    if printing.row.first.id in turns or -1 not in turns.values():
        return 1
    for each in own.sums.values():
        for sign in (sign for sign, fact in each.parts if fact in printing.row.figures.values()):
            return -1 if {turns.get(fact.id) for other, fact in each.parts if other == sign} - {None} == {-1} else 1
    return 1


def _fact(row: JoinedRow, part: Part) -> Fact | None:
    printing = row.by_statement.get(part.statement)
    return printing.row.figures.get(part.when) if printing else None


class _Cells:
    """Those of one row."""

    def __init__(self, books: Books, placed: Placed, named: Printing, rows: Sequence[JoinedRow], turn: int) -> None:
        self.books, self.row, self.rows, self.latest = books, placed.row, rows, placed.printing
        self.named = named
        self.sign = turn * self.row.signs[self.latest]  # that of the printings whose figures are shown unturned
        self.item = Item(placed.row.facts, books.sources)

    def under(self, column: Column) -> TableCell:
        facts = [_fact(self.row, part) for part in column.parts]
        if not any(facts):
            return TableCell(reason=column.lack) if column.lack else _NOT_PRINTED
        if len(facts) == 1 and facts[0]:
            return self._filled(self._printed(column.parts[0], facts[0]))
        assert isinstance(column.when, Span), "only whole quarters are derived"
        first = self.latest.row.first
        if first.start is None:
            return self._balance(column)
        if first.unit not in (None, currency_of(first.unit)):
            return TableCell(reason="It does not add up over periods, so it cannot be derived.")
        if lacking := next((part for part, fact in zip(column.parts, facts, strict=True) if not fact), None):
            return TableCell(reason=f"{lacking.document} does not print this row for {lacking.when}.")
        figures = {part: fact for part, fact in zip(column.parts, facts, strict=True) if fact}
        if recast := self.item.recast_among({p.when: fact for p, fact in figures.items() if isinstance(p.when, Span)}):
            return TableCell(reason=f"Its periods are on different bases: for {recast.span}, {recast}.")
        terms = [(part.sign, str(part.when), self._printed(part, fact)) for part, fact in figures.items()]
        return replace(self._filled(derived(column.when, terms)), derived=True)

    def _printed(self, part: Part, fact: Fact) -> Bound:
        """With the sign of the latest printing, and a note where another document gives another figure."""
        printing = self.row.by_statement[part.statement]
        bound = Bound(fact.id) if self.row.signs[printing] == self.sign else -Bound(fact.id)
        label = fact.label if printing.words != self.named.words else None
        others = {other.text: other for other, _ in self.row.by_period[part.when] if not agree(other, fact)}
        notes = [f"{fact.document} calls it {label}."] if label else []
        notes += [f"It is {other.text} in {other.document}." for other in others.values()]
        return replace(bound, notes=tuple(notes))

    def _balance(self, column: Column) -> TableCell:
        """The opening or closing cash of a derived period: the closing cash of the period before, or of its own."""
        assert isinstance(column.when, Span)
        fact, period = self.latest.row.first, next(iter(self.latest.row.figures))
        is_opening = fact.end is not None and fact.end < self.latest.statement.periods[period].end - timedelta(days=7)
        wanted = column.when.earlier(column.when.quarters * is_opening).closing
        closing = self._closing_row() if is_opening else self.row
        for row, part in ((row, part) for row in filter(None, (self.row, closing)) for part in column.parts):
            if (found := _fact(row, part)) and self.books.span_of(found) == wanted:
                return self._filled(Bound(found.id))
        return TableCell(reason=f"The statements do not print it for {wanted}.")

    def _closing_row(self) -> JoinedRow | None:
        """The row whose figure for one period is this one's for the next."""
        opening = {(fact.end, fact.value) for fact in self.row.facts if fact.value}
        others = (row for row in self.rows if row is not self.row)
        return next((row for row in others if any((f.end, f.value) in opening for f in row.facts if not f.start)), None)

    def _filled(self, bound: Bound) -> TableCell:
        result = run(unwrapped(bound.text), self.books.facts)
        quantity = result.value
        assert isinstance(quantity, Quantity)
        return TableCell(
            value=quantity.value,
            unit=quantity.unit,
            text=spell(quantity, Style(common_scale(result), _places(result))),
            program=result.program,
            steps=tuple(steps(result, lambda fact: f"{fact.label} [{fact.column}]")),
            notes=(*bound.notes, *qualifications(result.facts.values())),
            citations=tuple(cite_fact(fact, {}) for fact in result.facts.values()),
        )


def _places(result: Result) -> int:
    """As many as are printed."""
    return max(0, *(common_scale(result) - fact.last_digit.adjusted() for fact in result.facts.values()))
