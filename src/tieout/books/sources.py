"""A company's documents, and the one order of trust among the places in them."""

import re
from collections.abc import Sequence
from datetime import date
from enum import IntEnum

from tieout.books.calendar import fiscal_calendar
from tieout.core.ledger import Fact, Ledger, Table
from tieout.core.period import Span

_NOTES = re.compile(r"^notes? (?:to|\d)", re.IGNORECASE)


class Trust(IntEnum):
    """Where a figure is printed, the most trusted first."""

    STATEMENT = 0
    NOTE = 1
    TABLE = 2
    SENTENCE = 3
    FEED = 4


class Sources:
    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        self.ledgers = sorted(ledgers, key=_recency, reverse=True)
        self.calendar = fiscal_calendar(self.ledgers)
        self.ages = {ledger.name: age for age, ledger in enumerate(self.ledgers)}  # 0 for the latest
        self._tables = {table.id: _trust(table) for ledger in ledgers for table in ledger.tables}
        self._spans: dict[tuple[date | None, date | None], Span | None] = {}

    def span_of(self, fact: Fact) -> Span | None:
        """None where it is undated, or off the fiscal quarters."""
        if (dates := (fact.start, fact.end)) not in self._spans:
            self._spans[dates] = self.calendar.span(fact.period) if fact.period else None
        return self._spans[dates]

    def trust(self, fact: Fact) -> Trust:
        return Trust.FEED if fact.from_feed else self._tables.get(fact.source, Trust.SENTENCE)

    def rank(self, fact: Fact) -> tuple[object, ...]:
        """Among figures that agree, the least comes first: by place, then digits, then audit, then age."""
        return self.trust(fact), fact.last_digit, "unaudited" in fact.notes, self.ages[fact.document]


def period_end(ledger: Ledger) -> date | None:
    return ledger.profile.period_end or max((fact.end for fact in ledger.facts if fact.end), default=None)


def _trust(table: Table) -> Trust:
    if table.statement:
        return Trust.STATEMENT
    return Trust.NOTE if any(map(_NOTES.match, table.section)) else Trust.TABLE


def _recency(ledger: Ledger) -> tuple[date, bool, bool, date, int, str]:
    """A report follows its release. Of two copies of one, that added later has the longer name: `report-2`."""
    form, name = ledger.profile.form or "", ledger.name
    is_report = form not in ("earnings release", "8-K")
    return (
        period_end(ledger) or date.min,
        is_report,
        form.endswith("/A"),
        ledger.profile.filed or date.min,
        len(name),
        name,
    )
