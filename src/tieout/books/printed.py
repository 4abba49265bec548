"""The three statements as one filing prints them: rows in order, and a column for each period."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tieout.books.totals import totals_of
from tieout.core.ledger import Fact, Ledger
from tieout.core.period import Calendar, Period, Span
from tieout.core.statement import STATEMENTS, StatementKind
from tieout.ledger.bases.forecasts import is_blank
from tieout.ledger.ties.accounts import accounts_of, grouped
from tieout.ledger.ties.footing import Sum

When = Span | Period  # a column's period: in fiscal quarters, or by its dates where it does not keep to them
_SET_BESIDE = {"pro_forma", "previously_reported", "translated", "guidance", "adjusted"}
_OF_AVERAGES = re.compile(r"\b(?:average|avg|yield)\b", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:\((?:\d|[a-z])\)|\[\d\]|\*+) ?(?:[A-Za-z]+ ){0,3}(?:[Ii]nclud|[Ee]xclud)")


@dataclass(frozen=True, slots=True, eq=False)
class PrintedRow:
    figures: dict[When, Fact]

    @property
    def first(self) -> Fact:
        return next(iter(self.figures.values()))


@dataclass(eq=False)
class PrintedStatement:
    kind: StatementKind
    ledger: Ledger
    rows: list[PrintedRow] = field(default_factory=list)
    periods: dict[When, Period] = field(default_factory=dict)  # of its columns, with their dates as printed
    tables: list[list[Fact]] = field(default_factory=list)

    @cached_property
    def sums(self) -> dict[str, Sum]:
        """Its subtotals and totals, by their facts' ids."""
        return {each.total.id: each for facts in self.tables for each in totals_of(facts)}

    @cached_property
    def capitalises_names(self) -> bool:
        """Whether its labels are in sentence case, so that a capital within one marks a name."""
        words = [word for row in self.rows for word in row.first.label.split()[1:] if len(word) > 3 and word.isalpha()]
        return _mostly([word.islower() for word in words])


def printed_statements(ledger: Ledger, calendar: Calendar) -> list[PrintedStatement]:
    """The group's own. A statement that is printed once for the quarter and once for the year so far is two."""
    found: list[PrintedStatement] = []
    for table, facts in accounts_of(ledger):
        if table.statement not in STATEMENTS or table.entity:
            continue
        if table.statement == "balance_sheet" and any(_OF_AVERAGES.search(fact.column) for fact in facts):
            continue  # a bank's table of yields has the same rows
        facts = [f for f in facts if not is_blank(f, ledger.profile) and not any(map(_FOOTNOTE.match, f.path))]
        columns = _columns(facts, table.statement == "balance_sheet", calendar)
        rows = _rows(columns)
        same = [each for each in found if each.kind == table.statement and each.periods.keys() & columns.keys()]
        if not rows or any(_repeats(rows, each) for each in same):
            continue
        if not same:
            same.append(PrintedStatement(table.statement, ledger))
            found += same
        same[-1].rows += rows
        same[-1].tables.append([fact for _, column in columns.values() for fact in column])
        same[-1].periods = {when: period for when, (period, _) in columns.items()} | same[-1].periods
    return found


def _columns(facts: Sequence[Fact], of_balances: bool, calendar: Calendar) -> dict[When, tuple[Period, list[Fact]]]:
    """Of several columns for one period, the one that is the whole company's figure as reported."""
    rivals: dict[When, list[tuple[Period, list[Fact]]]] = defaultdict(list)
    for column in grouped(facts, lambda fact: fact.position[1]).values():
        for period, own in _dated(column, of_balances):
            if not _mostly([fact.form != "level" or not _SET_BESIDE.isdisjoint(fact.basis) for fact in own]):
                rivals[calendar.span(period) or period].append((period, own))
    chosen = {when: min(each, key=lambda rival: _strangeness(rival[1])) for when, each in rivals.items()}
    fullest = max((len(own) for _, own in chosen.values()), default=0)
    return {when: each for when, each in chosen.items() if 4 * len(each[1]) >= fullest}


def _dated(column: Sequence[Fact], of_balances: bool) -> list[tuple[Period, list[Fact]]]:
    """A column's facts under its period, the opening and closing cash included. Panels may change the period."""
    runs: list[tuple[Period, list[Fact]]] = []
    for own in grouped(column, lambda fact: fact.column).values():
        periods = Counter(fact.period for fact in own if fact.period and (fact.start is None) == of_balances)
        period = max(periods, key=periods.__getitem__, default=None)
        if runs and period in (None, runs[-1][0]) and all("/" in (fact.unit or "") for fact in own):
            runs[-1][1].extend(own)  # figures per share, under a header that only gives their unit
        elif period:
            runs.append((period, own))
    return runs


def _strangeness(column: Sequence[Fact]) -> tuple[bool, ...]:
    return (
        _mostly([fact.unit == "percent" for fact in column]),
        not any(fact.line for fact in column),
        _mostly([bool(fact.owner) for fact in column]),
        bool(column[0].qualifier),
    )


def _mostly(truths: Sequence[bool]) -> bool:
    return 3 * sum(truths) > 2 * len(truths)


def _rows(columns: dict[When, tuple[Period, list[Fact]]]) -> list[PrintedRow]:
    by_row: dict[int, dict[When, Fact]] = defaultdict(dict)
    for when, (_, facts) in columns.items():
        for fact in facts:
            by_row[fact.position[0]].setdefault(when, fact)
    return [PrintedRow(by_row[row]) for row in sorted(by_row)]


def _repeats(rows: Sequence[PrintedRow], statement: PrintedStatement) -> bool:
    """Whether a table sets out the same rows again, for a part of the company or as percentages."""
    labels = {row.first.label for row in statement.rows}
    return _mostly([row.first.label in labels for row in rows])
