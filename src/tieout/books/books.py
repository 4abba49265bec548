"""A company's filings as series: the same row is followed from table to table and from filing to filing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from tieout.books.feeds import filling
from tieout.books.item import Item, agree, timeless
from tieout.core.ledger import FEED_FORM, Fact, Ledger, Sentence
from tieout.core.period import Period, Span
from tieout.ledger.lines import LINES
from tieout.models.words import terms

# How alike two tables must be for a row that both hold to be one series, where no shared figure settles it.
ALIKE_ACROSS_FILINGS = 0.4
ALIKE_IN_ONE_FILING = 0.85
_BOILERPLATE = frozenset(
    terms(
        "quarter quarterly month months year years three six nine first second third fourth condensed consolidated "
        "unaudited item note notes ended fiscal following table shows presents millions thousands billions dollars "
        "january february march april may june july august september october november december "
    )
)


@dataclass(slots=True)
class _Row:
    facts: list[Fact]
    headings: frozenset[str]
    introduction: frozenset[str]
    labels: frozenset[str]
    by_period: dict[tuple[date | None, date | None], Fact] = field(default_factory=dict)

    def likeness(self, other: "_Row") -> float:
        """Above zero where the two print the same quantity."""
        shared = [(self.by_period[key], fact) for key, fact in other.by_period.items() if key in self.by_period]
        if all(agree(*pair) for pair in shared) and any(first.value == second.value != 0 for first, second in shared):
            return 1
        if (self.facts[0].start is None) != (other.facts[0].start is None):
            return 0
        paths = (_plain(" ".join(row.facts[0].path)) for row in (self, other))
        # A table that continues another, for an earlier year, has no introduction of its own.
        are_introduced = self.introduction and other.introduction
        topics = (row.headings | row.introduction if are_introduced else row.headings for row in (self, other))
        alike = (_overlap(*topics) + _overlap(self.labels, other.labels)) / 2
        alike *= (1 + _overlap(*paths)) / 2
        if all(fact.document != other.facts[0].document for fact in self.facts):
            return alike - ALIKE_ACROSS_FILINGS
        return 0 if shared else alike - ALIKE_IN_ONE_FILING


class Books:
    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        newest_first = sorted(ledgers, key=_recency, reverse=True)
        feeds = [ledger for ledger in newest_first if ledger.profile.form == FEED_FORM]
        self._fed = feeds[0].facts if feeds else ()  # these join the standard lines alone, and only to fill gaps
        self.ledgers = [ledger for ledger in newest_first if ledger.profile.form != FEED_FORM]
        self.ledgers += [replace(feed, facts=()) for feed in feeds[:1]]
        profiles = [ledger.profile for ledger in self.ledgers]
        self.company = next((profile.company for profile in profiles if profile.company), None)
        annual = (profile for profile in profiles if (profile.form or "").startswith(("10-K", "20-F", "ann")))
        self.calendar = next(annual, profiles[0]).calendar
        self.names = {name for ledger in self.ledgers for name in ledger.profile.names}
        self.facts = {fact.id: fact for ledger in self.ledgers for fact in ledger.facts}
        self.tables = {table.id: table for ledger in self.ledgers for table in ledger.tables}
        self.sentences: dict[str, Sentence] = {s.id: s for ledger in self.ledgers for s in ledger.sentences}
        self._printed = list(self.facts.values())
        self.facts |= {fact.id: fact for facts in self._filling.values() for fact in facts}

    @cached_property
    def reports(self) -> dict[str, Span]:
        """The end of each document's own period, by its name."""
        ends = {ledger.name: _period_end(ledger) for ledger in self.ledgers}
        return {name: self.calendar.nearest_quarter_end(end) for name, end in ends.items() if end}

    @cached_property
    def latest(self) -> Span | None:
        """The last quarter's end that the statements reach."""
        printed = [span.closing for series in self.lines.values() for span in series.by_span]
        last_report = max(self.reports.values(), default=None)
        return max((span for span in printed if not last_report or span <= last_report), default=last_report)

    def reaches(self, span: Span) -> bool:
        """Whether it falls in the time that the filings report. Outside it there are at most the feed's lines."""
        ends = [each.last for line in self._printed_lines.values() for each in line.by_span]
        filings = (ledger.name for ledger in self.ledgers if ledger.profile.form != FEED_FORM)
        ends += [self.reports[name].last for name in filings if name in self.reports]
        return min(ends) <= span.last <= max(ends) if ends else not self._fed

    @cached_property
    def lines(self) -> dict[str, Item]:
        """The standard lines that the filings print, and that the SEC's feed has for other periods."""
        own = self._printed_lines
        return own | {
            name: Item([*(own[name].facts if name in own else ()), *facts], self.calendar, LINES[name])
            for name, facts in self._filling.items()
        }

    @cached_property
    def _filling(self) -> dict[str, list[Fact]]:
        return filling(self._fed, self._printed_lines, self.calendar) if self._fed else {}

    @cached_property
    def _printed_lines(self) -> dict[str, Item]:
        order = {ledger.name: rank for rank, ledger in enumerate(self.ledgers)}

        def authority(fact: Fact) -> tuple[bool, int, bool]:
            table = self.tables.get(fact.source)
            home = table is not None and table.statement == LINES[fact.line or ""].statement
            return table is None or table.statement is None, order[fact.document], not home

        printed = defaultdict(list)
        for fact in sorted((fact for fact in self._printed if fact.line), key=authority):
            printed[fact.line or ""].append(fact)
        return {name: self._with_echoes(Item(facts, self.calendar, LINES[name])) for name, facts in printed.items()}

    def _with_echoes(self, line: Item) -> Item:
        """A note's row that repeats a line in two periods is that line, and may have periods that it lacks."""
        known = {span: facts[0] for span, facts in line.by_span.items() if facts[0].value}
        extra = []
        for row in {row for fact in known.values() for row in self._rows_by_size.get(abs(fact.value), ())}:
            shared = [(known[span], facts[0]) for span, facts in row.by_span.items() if span in known]
            is_known = len(shared) > 1 or any(fact.line == line.facts[0].line for fact in row.facts)
            if is_known and all(abs(ours.value) == abs(theirs.value) for ours, theirs in shared) and shared:
                negated = shared[0][0].negated == (shared[0][0].value == shared[0][1].value)
                is_balance = shared[0][0].start is None
                others = (
                    f[0]
                    for span, f in row.by_span.items()
                    if span not in line.by_span and (not span.quarters) == is_balance
                )
                extra += [replace(fact, negated=negated) for fact in others]
        return (
            Item([*line.facts, *sorted(extra, key=lambda fact: fact.id)], self.calendar, line.line) if extra else line
        )

    @cached_property
    def _rows_by_size(self) -> dict[Decimal, list[Item]]:
        rows = defaultdict(list)
        for row in (series for series in self.items if series.facts[0].origin == "table" and len(series.by_span) > 1):
            for fact in row.facts:
                rows[abs(fact.value)].append(row)
        return rows

    @cached_property
    def items(self) -> list[Item]:
        """Every fact of the filings, in the series of its row or of its sentence."""
        named: dict[object, list[_Row]] = defaultdict(list)
        for row in self._rows():
            first = row.facts[0]
            own = first.source if first.origin != "table" else None
            key = own, _plain("".join(first.path[-1:])), _plain(timeless(first)), _plain(first.qualifier), first.unit
            likeness, twin = max(((known.likeness(row), known) for known in named[key]), key=_first, default=(0, row))
            if likeness > 0:
                twin.facts += row.facts
                twin.by_period = row.by_period | twin.by_period
            else:
                named[key].append(row)
        return [Item(row.facts, self.calendar) for rows in named.values() for row in rows]

    def span_of(self, fact: Fact) -> Span | None:
        return self.calendar.span(Period(fact.start, fact.end)) if fact.end else None

    def _rows(self) -> Iterator[_Row]:
        by_source = defaultdict(list)
        for fact in self._printed:
            by_source[fact.source].append(fact)
        for source, facts in by_source.items():
            table = self.tables.get(source)
            headings = _topic(" ".join((*table.section[-2:], table.title)) if table else "")
            introduction = _topic(table.introduction if table else "")
            labels = frozenset(" ".join(terms(timeless(fact))) for fact in facts)
            rows: dict[object, list[_Row]] = defaultdict(list)
            for fact in facts:
                # The same words twice for one period are two quantities, such as current and long-term debt.
                alike, period = rows[fact.path, timeless(fact), fact.qualifier, fact.unit], (fact.start, fact.end)
                if not alike or period in alike[-1].by_period:
                    alike.append(_Row([], headings, introduction, labels))
                alike[-1].facts.append(fact)
                alike[-1].by_period[period] = fact
            yield from (row for alike in rows.values() for row in alike)


def _topic(text: str) -> frozenset[str]:
    return frozenset(word for word in terms(text) if word.isalpha() and word not in _BOILERPLATE)


def _plain(text: str) -> frozenset[str]:
    """A label's words, less those that change with its sign: "Net loss" and "Net earnings/(loss)" are one row."""
    return frozenset("incom" if term in ("earn", "loss", "profit") else term for term in terms(text))


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1


def _first(pair: tuple[float, _Row]) -> float:
    return pair[0]


def _period_end(ledger: Ledger) -> date | None:
    return ledger.profile.period_end or max((fact.end for fact in ledger.facts if fact.end), default=None)


def _recency(ledger: Ledger) -> tuple[date, bool, date, int, str]:
    """Of two copies of one report, the one added later has the longer name: `report-2`."""
    amended = (ledger.profile.form or "").endswith("/A")
    return _period_end(ledger) or date.min, amended, ledger.profile.filed or date.min, len(ledger.name), ledger.name
