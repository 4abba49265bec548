"""Which printing of a statement stands for each period."""

from collections.abc import Sequence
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
            return [self.of(Span(last, 1)) for last in ends if any(abs(last - other) < 4 for other in interim)]
        spans = [when for when in self.printings if isinstance(when, Span)]
        return [self.of(Span(last, 1)) for last in ends if route_to(Span(last, 1), spans)]

    def of(self, when: When) -> Column:
        printed = when.closing if isinstance(when, Span) and self.kind == "balance_sheet" else when
        when = Span(when.last, 4) if isinstance(when, Span) and not when.quarters else when
        if printed in self.printings:
            return Column(when, (Part(self._standing(printed), printed),))
        spans = [each for each in self.printings if isinstance(each, Span)]
        is_derivable = isinstance(printed, Span) and printed.quarters and is_unbroken(printed, self.books.calendar)
        if not (isinstance(when, Span) and is_derivable and (route := route_to(when, spans))):
            return Column(when, (), f"No filing prints this statement for {printed}.")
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
        recasts = [recast for part in column.parts for recast in self._recasts_of(part)][:1]
        shown = [each for each in recasts if not self._is_superseded(column)]
        broken = before and self._recast_among([*before.parts, *column.parts], slight=False)
        notes = [f"{'Recast' if shown else 'Shown as it was before it was recast'}: {each}." for each in recasts]
        notes += [f"The basis changes from the column before: for {broken.span}, {broken}."] if broken else []
        return StatementColumn(
            period=period,
            start=start,
            end=end,
            documents=tuple(dict.fromkeys(part.document for part in column.parts)),
            derived=len(column.parts) > 1,
            recast_in=next((each.after.document for each in shown), None),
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

    def _recasts_of(self, part: Part) -> list[Recast]:
        """Of its totals, from the first printing to the first that has them as they now stand."""
        spans = [part.when] if isinstance(part.when, Span) else []
        found = [
            (item, item.restatement(span)) for item in self._totals.values() for span in spans if span in item.by_span
        ]
        return [
            replace(recast, after=[fact for fact in item.printings(recast.span) if item.stands(recast.span, fact)][-1])
            for item, recast in found
            if recast
        ]

    def _is_superseded(self, column: Column) -> bool:
        figures = [(part.when, *each) for part in column.parts for each in self._figures(part).items()]
        return any(isinstance(when, Span) and not item.stands(when, fact) for when, item, fact in figures)

    def _recast_among(self, parts: Sequence[Part], slight: bool = True) -> Recast | None:
        figures = [(part.when, self._figures(part)) for part in parts]
        for item in self._totals.values():
            own = {when: facts[item] for when, facts in figures if item in facts and isinstance(when, Span)}
            if (recast := item.recast_among(own)) and (slight or not recast.is_slight):
                return recast
        return None

    def _on_one_basis(self, parts: Sequence[Part]) -> list[Part]:
        """The same columns as they stood when they were last comparable, if they ever were."""
        ages = self.books.sources.ages
        for age in sorted({ages[each.ledger.name] for part in parts for each in self.printings[part.when]}):
            known = [[each for each in self.printings[part.when] if ages[each.ledger.name] >= age] for part in parts]
            then = [replace(part, statement=each[0]) for part, each in zip(parts, known, strict=True) if each]
            if len(then) == len(parts) and not self._recast_among(then):
                return then
        return []

    def _figures(self, part: Part) -> dict[Item, Fact]:
        """A printed column's totals."""
        printings = ((item, row.by_statement.get(part.statement)) for row, item in self._totals.items())
        return {item: each.row.figures[part.when] for item, each in printings if each and part.when in each.row.figures}

    @cached_property
    def _totals(self) -> dict[JoinedRow, Item]:
        rows = [row for row in self.books.statement_rows[self.kind] if any(f.line in _TOTALS for f in row.facts)]
        return {row: Item(row.facts, self.books.sources) for row in rows}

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
