"""Which printing of a statement stands for each period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from tieout.books.books import Books
from tieout.books.calendar import is_unbroken
from tieout.books.item import Item, Recast, agree
from tieout.books.joining import JoinedRow
from tieout.books.periods import route_to
from tieout.books.printed import PrintedStatement, When
from tieout.core.ledger import Fact, Profile
from tieout.core.period import Period, Span
from tieout.core.statement import StatementColumn, StatementKind
from tieout.reports.periods import column_of

# The totals by which two printings are told to be on one basis.
_TOTALS = frozenset(
    "revenue operating_income pretax_income net_income total_assets total_liabilities equity "
    "operating_cash_flow investing_cash_flow financing_cash_flow".split()
)
BROAD, FEWEST_RECAST = 0.2, 3  # the share of its rows, and their number, that a change of basis recasts
Rows = dict[JoinedRow, Item]


@dataclass(frozen=True, slots=True)
class Part:
    """A printed column."""

    statement: PrintedStatement
    when: When
    sign: int = 1

    @property
    def document(self) -> str:
        return self.statement.ledger.name


@dataclass(frozen=True, slots=True)
class Column:
    """A period, and the printed column that it is, or those that add up to it. It has none where it is empty."""

    when: When
    parts: tuple[Part, ...]
    lack: str = ""  # why it is empty


class Columns:
    def __init__(self, books: Books, kind: StatementKind, as_reported: bool) -> None:
        self.books, self.kind, self.as_reported = books, kind, as_reported
        self.printings: dict[When, list[PrintedStatement]] = {}  # the latest first
        for statement in sorted(books.statements[kind], key=lambda each: books.sources.ages[each.ledger.name]):
            for when in statement.periods:
                self.printings.setdefault(when, []).append(statement)

    def years(self) -> list[Column]:
        """Every fiscal year, and the periods that annual reports print in the place of one."""
        years = [when for when in self.printings if isinstance(when, Span) and self._is_year(when)]
        annual = {
            when for when, printed in self.printings.items() if any(e.ledger.profile.closes_a_year for e in printed)
        }
        odd = [
            when
            for when in annual - {*years}
            if not any(self._holds(year, when) for year in {*years, *annual} - {when})
        ]
        return [self.of(when) for when in sorted([*years, *odd], key=self._ending)]

    def quarters(self) -> list[Column]:
        """Every quarter that is printed or can be derived, but not the years that stand alone."""
        ends = sorted({when.last for when in self.printings if isinstance(when, Span)})
        if self.kind == "balance_sheet":
            interim = [last for last in ends if Span(last, 0).quarter != 4]
            known = [last for last in ends if any(abs(last - other) < 4 for other in interim)]
        else:
            spans = [when for when in self.printings if isinstance(when, Span)]
            known = [last for last in ends if route_to(Span(last, 1), spans)]
        # A series shows its gaps. A quarter beside that of a year before is no series.
        run = range(known[0], known[-1] + 1) if known else ()
        return [self.of(Span(last, 1)) for last in (run if len(run) < 2 * len(known) else known)]

    def of(self, when: When) -> Column:
        printed = when.closing if isinstance(when, Span) and self.kind == "balance_sheet" else when
        when = Span(when.last, 4) if isinstance(when, Span) and not when.quarters else when
        if printed in self.printings:
            return Column(when, (Part(self._standing(printed), printed),))
        spans = [each for each in self.printings if isinstance(each, Span)]
        is_derivable = isinstance(printed, Span) and printed.quarters and is_unbroken(printed, self.books.calendar)
        if not (isinstance(when, Span) and is_derivable and (route := route_to(when, spans))):
            return Column(when, (), self._lack(printed, spans))
        parts = [Part(self._standing(span), span, sign) for sign, span in route]
        if (recast := self._recast_among(parts)) and not (parts := self._on_one_basis(parts)):
            lack = f"The periods that make up {when} are on different bases: for {recast.span}, {recast}."
            return Column(when, (), lack)
        return Column(when, tuple(parts))

    def described(self, columns: Sequence[Column]) -> list[StatementColumn]:
        filled = [column for column in columns if column.parts]
        before = dict(zip(filled[1:], filled, strict=False))
        return [self._described(column, before.get(column)) for column in columns]

    def _described(self, column: Column, before: Column | None) -> StatementColumn:
        if isinstance(column.when, Span):
            plain = column_of(column.when, self.books)
            period, start, end = plain.period, plain.start, plain.end
        else:
            start, end = column.when.start or column.when.end, column.when.end
            period = f"{start} to {end}" if column.when.start else str(end)
        recast, is_shown = self._recast_of(column) or (None, False)
        broken = before and self._break_among([*before.parts, *column.parts])
        notes = [f"{'Recast' if is_shown else 'Shown as it was before it was recast'}: {recast}."] if recast else []
        notes += [f"The basis changes from the column before: for {broken.span}, {broken}."] if broken else []
        return StatementColumn(
            period=period,
            start=start,
            end=end,
            documents=tuple(dict.fromkeys(part.document for part in column.parts)),
            derived=len(column.parts) > 1,
            recast_in=recast.after.document if recast and is_shown else None,
            comparable=not broken,
            notes=(*notes, *filter(None, [column.lack])),
        )

    def _standing(self, when: When) -> PrintedStatement:
        """Of the printings whose totals agree, the fullest: an annual report's, then a 10-Q's, then a release's."""
        printings = self.printings[when][::-1] if self.as_reported else self.printings[when]
        first = self._figures(Part(printings[0], when))
        alike = (
            each
            for each in printings
            if all(agree(fact, first.get(item, fact)) for item, fact in self._figures(Part(each, when)).items())
        )
        return min(alike, key=lambda each: _fullness(each.ledger.profile))

    def _lack(self, wanted: When, printed: Sequence[Span]) -> str:
        """Which reports would fill an empty column. A quarter is the year so far, less that of the quarter before."""
        lack = f"No filing prints this statement for {wanted}"
        if not isinstance(wanted, Span):
            return f"{lack}."
        ends = [wanted.closing]
        if wanted.quarters == 1 and wanted.quarter > 1:
            so_far = [Span(wanted.last - back, wanted.quarter - back) for back in (1, 0)]
            ends = [span for span in so_far if not route_to(span, printed)] or ends
        days = " and ".join(str(column_of(span, self.books).end) for span in ends)
        return f"{lack}: add the {'reports for the periods' if ends[1:] else 'report for the period'} ending {days}."

    def _recast_of(self, column: Column) -> tuple[Recast, bool] | None:
        """A change to its totals, or else to another row, and whether the column has the changed figures."""
        for part in column.parts:
            for recast, _ in self._changes(part, self._totals):
                return recast, not self._is_superseded(column)
        shown = (recast for part in column.parts for recast, stands in self._changes(part, self._rows) if stands)
        return next(((recast, True) for recast in shown), None)

    def _changes(self, part: Part, rows: Rows) -> Iterator[tuple[Recast, bool]]:
        """From the first printing to the first that has a row as it now stands, and whether the part has it so."""
        for item, fact in self._figures(part, rows).items():
            if isinstance(span := part.when, Span) and span in item.by_span and (recast := item.restatement(span)):
                after = [each for each in item.printings(span) if item.stands(span, each)][-1]
                yield replace(recast, after=after), item.stands(span, fact)

    def _break_among(self, parts: Sequence[Part]) -> Recast | None:
        """A change of basis shows in the totals, or in many rows, as when a business is moved out of them all."""
        totals, rows = (
            [recast for recast in self._recasts_among(parts, each) if not recast.is_slight]
            for each in (self._totals, self._rows)
        )
        is_broad = len(rows) >= max(BROAD * len(parts[-1].statement.rows), FEWEST_RECAST)
        return next(iter(totals or (rows if is_broad else ())), None)

    def _is_superseded(self, column: Column) -> bool:
        figures = [(part.when, *each) for part in column.parts for each in self._figures(part).items()]
        return any(isinstance(when, Span) and not item.stands(when, fact) for when, item, fact in figures)

    def _recast_among(self, parts: Sequence[Part]) -> Recast | None:
        return next(self._recasts_among(parts, self._totals), None)

    def _recasts_among(self, parts: Sequence[Part], rows: Rows) -> Iterator[Recast]:
        figures = [(part.when, self._figures(part, rows)) for part in parts]
        for item in (item for item in rows.values() if item.recasts):
            own = {when: facts[item] for when, facts in figures if item in facts and isinstance(when, Span)}
            if recast := item.recast_among({when: fact for when, fact in own.items() if when in item.by_span}):
                yield recast

    def _on_one_basis(self, parts: Sequence[Part]) -> list[Part]:
        """The same columns as they stood when they were last comparable, if they ever were."""
        ages = self.books.sources.ages
        for age in sorted({ages[each.ledger.name] for part in parts for each in self.printings[part.when]}):
            known = [[each for each in self.printings[part.when] if ages[each.ledger.name] >= age] for part in parts]
            then = [replace(part, statement=each[0]) for part, each in zip(parts, known, strict=True) if each]
            if len(then) == len(parts) and not self._recast_among(then):
                return then
        return []

    def _figures(self, part: Part, rows: Rows | None = None) -> dict[Item, Fact]:
        """A printed column's figures in some rows: by default, its totals."""
        chosen = self._totals if rows is None else rows
        printings = ((item, row.by_statement.get(part.statement)) for row, item in chosen.items())
        return {item: each.row.figures[part.when] for item, each in printings if each and part.when in each.row.figures}

    @cached_property
    def _rows(self) -> Rows:
        return {row: Item(row.facts, self.books.sources) for row in self.books.statement_rows[self.kind]}

    @cached_property
    def _totals(self) -> Rows:
        return {row: item for row, item in self._rows.items() if any(fact.line in _TOTALS for fact in item.facts)}

    def _is_year(self, span: Span) -> bool:
        return span.quarter == 4 and span.quarters in (0, 4)

    def _holds(self, outer: When, inner: When) -> bool:
        """A quarter of a year that is printed needs no column among the years."""
        whole, part, slack = self._dates(outer), self._dates(inner), timedelta(days=7)
        is_inside = bool(
            whole.start and part.start and whole.start - slack <= part.start and part.end <= whole.end + slack
        )
        return is_inside and whole.days > part.days

    def _dates(self, when: When) -> Period:
        return self.printings[when][0].periods[when]

    def _ending(self, when: When) -> tuple[date, int]:
        return self._dates(when).end, -self._dates(when).days


def _fullness(profile: Profile) -> int:
    return 0 if profile.closes_a_year else 2 if profile.form in ("earnings release", "8-K") else 1
