"""One release, with its own books: its figures for a period, and each as a cell."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from tieout.books.books import Books
from tieout.books.item import agree
from tieout.core.citations import cite_fact
from tieout.core.earnings import EarningsRow
from tieout.core.errors import ProgramError
from tieout.core.fact import Owner
from tieout.core.ledger import Fact, Ledger
from tieout.core.metric_table import TableCell
from tieout.core.period import Calendar, Span
from tieout.core.quantity import Quantity
from tieout.program.bound import Bound, unwrapped
from tieout.program.execute import Result, run
from tieout.program.figures import Style, digits, spell
from tieout.program.metrics import Binder
from tieout.program.steps import common_scale, steps
from tieout.reports.earnings.measures import (
    Measure,
    has_exclusions,
    is_a_loss,
    is_own_eps,
    is_the_whole,
    measure_of,
    words_of,
)

_NO_RESULT = frozenset(("guidance", "unknown", "previously_reported", "translated", "discontinued"))
_TOTAL = re.compile(r"\b(?:total|consolidated)\b", re.IGNORECASE)
_NOT_PRINTED = TableCell(reason="The release does not print it.")
# Companies define these in their own ways, so no formula stands in for them.
_ONLY_PRINTED = ("ebitda", "ebitda_margin", "free_cash_flow", "effective_tax_rate")


class Release:
    """It stands alone, so that its year before is the one that it prints, and no later filing recasts it."""

    def __init__(self, ledger: Ledger, calendar: Calendar) -> None:
        assert ledger.profile.period_end
        self.ledger = replace(ledger, profile=replace(ledger.profile, calendar=calendar))
        self.books = Books([self.ledger])
        self.closing = calendar.nearest_quarter_end(ledger.profile.period_end)

    @cached_property
    def spans(self) -> list[Span]:
        """The periods that it closes and reports, the shortest first."""
        printed = {span for line in self.books.lines.values() for span in line.by_span}
        cells = (fact for fact in self.results if fact.origin == "table")
        printed = printed or set(filter(None, map(self.books.span_of, cells)))
        return sorted(span for span in printed if span.last == self.closing.last and span.quarters)

    @property
    def later_column(self) -> str | None:
        """The header of results for a period after its own, which show that its own was misread."""
        income = {table.id for table in self.ledger.tables if table.statement == "income"}
        return next((f.column for f in self.results if f.source in income and f.form == "due" and f.value), None)

    @cached_property
    def results(self) -> list[Fact]:
        return [fact for fact in self.ledger.facts if _NO_RESULT.isdisjoint(fact.basis)]

    def levels(self, span: Span) -> list[Fact]:
        return [fact for fact in self.results if fact.form == "level" and self.books.span_of(fact) == span]

    def figure(self, measure: Measure, span: Span) -> Bound | None:
        """The whole company's figure for a measure: by the statements where they have it, and otherwise by name."""
        if measure.kind == "growth" and measure.line and not measure.basis:
            new, old = (self.figure(replace(measure, kind=""), each) for each in (span, span.earlier(4)))
            return new and old and self.computable(Bound.of("growth({}, {})", new, old))
        fact = self.printed(measure, span)
        return self.stated(measure, span) or (self.signed(fact) if fact else None)

    def stated(self, measure: Measure, span: Span) -> Bound | None:
        """A standard line of the statements, or a formula over them."""
        is_standard = measure.line and not measure.basis and measure.name not in _ONLY_PRINTED
        bound = Binder(self._line).bind(measure.name, span) if is_standard else None
        return bound and self.computable(bound)

    def printed(self, measure: Measure, span: Span) -> Fact | None:
        """The best printing of the figure by the plainest name. None where figures by that name conflict."""
        named = self._by_measure.get((measure, span), [])
        facts = [fact for fact in named if _hedges(fact) == min(map(_hedges, named))]
        cells = [fact for fact in facts if fact.origin == "table"]
        told = [fact for fact in facts if fact.origin != "table"]
        if not all(agree(cells[0], cell) for cell in cells):
            repeated = ([cell for cell in cells if agree(cell, fact)] for fact in told)
            cells = next(filter(None, repeated), [cell for cell in cells if _TOTAL.search(cell.label)])
            if not cells or not all(agree(cells[0], cell) for cell in cells):
                return None
        return min(cells, key=lambda cell: cell.last_digit) if cells else next(iter(told), None)

    def signed(self, fact: Fact) -> Bound:
        is_a_fall = fact.origin != "table" and fact.form == "change" and fact.column == "decrease"
        is_turned = fact.value > 0 and (is_a_fall or (fact.unit != "percent" and is_a_loss(fact.label)))
        return -Bound(fact.id) if is_turned else Bound(fact.id)

    def year_before(self, fact: Fact) -> Bound | None:
        """The figure that stands beside it in its row, or in the same row of a table for that year."""
        span = self.books.span_of(fact)
        row = self._rows[_row_of(fact)]
        earlier = [each for each in row if span and self.books.span_of(each) == span.earlier(4)]
        own = [each for each in earlier if each.source == fact.source]
        beside = [each for each in own if each.position[0] == fact.position[0]] or own or earlier
        return self.signed(beside[0]) if len({each.value for each in beside}) == 1 else None

    def row(self, measure: Measure, now: Bound, before: Bound | None, owner: Sequence[Owner] = ()) -> EarningsRow:
        current = self.cell(now)
        return EarningsRow(
            metric=measure.title,
            line=measure.line,
            owner=tuple(owner),
            basis=measure.basis,
            current=current,
            year_before=self.cell(before) if before else _NOT_PRINTED,
            change=self._change(now, before, current.unit == "percent") if before else _NOT_PRINTED,
        )

    def cell(self, bound: Bound) -> TableCell:
        result = run(unwrapped(bound.text), self.books.facts)
        assert isinstance(result.value, Quantity)
        return TableCell(
            value=result.value.value,
            unit=result.value.unit,
            text=_spelled(result, result.value),
            program=result.program,
            steps=tuple(steps(result, lambda fact: fact.label)) if len(result.facts) > 1 else (),
            notes=bound.notes,
            citations=tuple(cite_fact(fact, self.books.sentences) for fact in result.facts.values()),
        )

    def computable(self, bound: Bound) -> Bound | None:
        """None where it has no meaning, as a margin of no revenue or growth from a loss has none."""
        try:
            run(unwrapped(bound.text), self.books.facts)
        except ProgramError:
            return None
        return bound

    def _change(self, now: Bound, before: Bound, in_points: bool) -> TableCell:
        bound = self.computable(Bound.of("({} - {})" if in_points else "growth({}, {})", now, before))
        cell = self.cell(bound) if bound else None
        if cell is None or cell.value is None or (cell.value < -100 and not in_points):
            return TableCell(reason="A rate of change has no meaning to or from a figure below zero.", text="n/m")
        is_printed = in_points and len(cell.citations) == 2
        size = digits(abs(cell.value), max(0, -int(cell.value.as_tuple().exponent)) if is_printed else 1)
        sign = "" if not size.strip("0.") else "+" if cell.value > 0 else "-"
        return replace(cell, text=f"{sign}{size}{' points' if in_points else '%'}")

    def _line(self, name: str, span: Span) -> Bound | None:
        line = self.books.lines.get(name)
        return line.at(span) if line else None

    @cached_property
    def _rows(self) -> dict[object, list[Fact]]:
        rows: dict[object, list[Fact]] = defaultdict(list)
        for fact in self.results:
            rows[_row_of(fact)].append(fact)
        return rows

    @cached_property
    def _by_measure(self) -> dict[tuple[Measure, Span | None], list[Fact]]:
        found = defaultdict(list)
        for fact in self.results:
            is_growth = fact.form == "change" and fact.unit == "percent" and "adjusted" not in fact.basis
            if not fact.owner and is_the_whole(fact) and (fact.form in ("level", "share") or is_growth):
                found[measure_of(words_of(fact), fact, is_growth=is_growth), self.books.span_of(fact)].append(fact)
        return found


def _hedges(fact: Fact) -> tuple[bool, ...]:
    """The ways in which its name is not the plainest for its measure."""
    words = " ".join((*fact.path[-1:], fact.label, fact.qualifier)).lower()
    return "basic" in words and "diluted" not in words, has_exclusions(fact.label), is_own_eps(words_of(fact), fact)


def _row_of(fact: Fact) -> object:
    sentence = None if fact.origin == "table" else fact.source
    return sentence, fact.path, fact.label, fact.qualifier, fact.unit, fact.form, fact.basis, fact.owner


def _spelled(result: Result, quantity: Quantity) -> str:
    """With the digits that are printed, or for a computed rate one decimal."""
    scale = common_scale(result)
    if quantity.unit == "percent" and len(result.facts) > 1:
        return spell(quantity, Style(decimals=1))
    places = max(0, *(scale - fact.last_digit.adjusted() for fact in result.facts.values()))
    return plainly(quantity.value, quantity.unit, Style(scale, places))


def plainly(value: Decimal, unit: str | None, style: Style) -> str:
    """Its name says that it is for each share."""
    return spell(Quantity(value, unit), style).removesuffix(" per share")
