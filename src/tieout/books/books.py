"""A company's filings as items: each thing that it measures, followed from filing to filing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from tieout.books.debt import strays_of_debt
from tieout.books.feeds import filling
from tieout.books.item import Item
from tieout.books.joining import JoinedRow, join_rows
from tieout.books.merging import merge_rows
from tieout.books.printed import PrintedStatement, printed_statements
from tieout.books.rows import follow_rows
from tieout.books.sources import Sources, period_end
from tieout.books.wording import Words, plain
from tieout.core.ledger import FEED_FORM, Fact, Ledger, Sentence
from tieout.core.period import Period, Span
from tieout.core.statement import STATEMENTS, StatementKind
from tieout.ledger.bases.forecasts import is_blank
from tieout.ledger.lines import BASIC_OF, LINES, PARTS_OF_DEBT, is_basic_too
from tieout.program.bound import Bound
from tieout.read.collector import collector_paused


class Books:
    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        self.sources = Sources(ledgers)
        feeds = [ledger for ledger in self.sources.ledgers if ledger.profile.form == FEED_FORM]
        self._fed = feeds[0].facts if feeds else ()  # these join the standard lines alone, and only to fill gaps
        self.ledgers = [ledger for ledger in self.sources.ledgers if ledger.profile.form != FEED_FORM]
        self.ledgers += [replace(feed, facts=()) for feed in feeds[:1]]
        self.company = next((ledger.profile.company for ledger in self.ledgers if ledger.profile.company), None)
        self.calendar = self.sources.calendar
        self.names = {name for ledger in self.ledgers for name in ledger.profile.names}
        self.facts = {fact.id: fact for ledger in self.ledgers for fact in ledger.facts}
        self.tables = {table.id: table for ledger in self.ledgers for table in ledger.tables}
        self.sentences: dict[str, Sentence] = {s.id: s for ledger in self.ledgers for s in ledger.sentences}
        self.blanks = {fact.id for ledger in self.ledgers for fact in ledger.facts if is_blank(fact, ledger.profile)}
        self._printed = [fact for fact in self.facts.values() if fact.id not in self.blanks]
        self.facts |= {fact.id: fact for facts in self._filling.values() for fact in facts}

    @cached_property
    def reports(self) -> dict[str, Span]:
        """The end of each document's own period, by its name."""
        ends = {ledger.name: period_end(ledger) for ledger in self.ledgers}
        return {name: self.calendar.nearest_quarter_end(end) for name, end in ends.items() if end}

    @cached_property
    def latest(self) -> Span | None:
        """The last quarter's end that the statements reach."""
        printed = [span.closing for line in self.lines.values() for span in line.by_span]
        parts = (fact.period for line in self.lines.values() for fact in line.loose if fact.start)  # as a successor's
        printed += filter(None, (self.calendar.span(Period(None, part.end)) for part in parts if part))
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
        lines = dict(self._printed_lines)
        for name, facts in (*self._basic_and_diluted(), *self._filling.items()):
            lines[name] = Item([*(lines[name].facts if name in lines else ()), *facts], self.sources, LINES[name])
        return lines

    def _basic_and_diluted(self) -> Iterator[tuple[str, list[Fact]]]:
        """A row that is both has the diluted line alone in the ledger."""
        for diluted, basic in BASIC_OF.items():
            facts = self._printed_lines[diluted].facts if diluted in self._printed_lines else ()
            if both := [fact for fact in facts if is_basic_too(fact)]:
                yield basic, both

    @cached_property
    def _filling(self) -> dict[str, list[Fact]]:
        return filling(self._fed, self._printed_lines, self.sources) if self._fed else {}

    @cached_property
    @collector_paused()
    def statements(self) -> dict[StatementKind, list[PrintedStatement]]:
        """Each printing of the three statements: the annual reports' and then the others', the latest first."""
        ordered = sorted(self.ledgers, key=lambda ledger: not ledger.profile.closes_a_year)
        printed = [each for ledger in ordered for each in printed_statements(ledger, self.calendar)]
        return {kind: [each for each in printed if each.kind == kind] for kind in STATEMENTS}

    @cached_property
    @collector_paused()
    def statement_rows(self) -> dict[StatementKind, list[JoinedRow]]:
        return {kind: join_rows(printed) for kind, printed in self.statements.items()}

    @cached_property
    @collector_paused()
    def rows(self) -> list[Item]:
        """Every fact, with those that are printed in the same words. An item may be printed as several rows."""
        return [Item(facts, self.sources) for facts in follow_rows(self._printed, self.tables)]

    @cached_property
    @collector_paused()
    def items(self) -> list[Item]:
        """Every fact, with all the others that measure the same thing."""
        return merge_rows(self.rows, [row for rows in self.statement_rows.values() for row in rows], self.sources)

    @cached_property
    def named(self) -> dict[Words, list[Item]]:
        """The items that tables print with nothing in their columns but a period, by the words of their labels."""
        named = defaultdict(list)
        for item in self.items:
            for label in {fact.label for fact in item.facts if fact.origin == "table" and not fact.qualifier}:
                named[plain(label)].append(item)
        return named

    def item_of(self, fact: Fact) -> Item | None:
        """Its standard line, where it is one."""
        return self._items_by_fact.get(fact.id)

    def figure(self, row: Item, span: Span, *, original: bool = False) -> Bound | None:
        """The figure that stands for a row's item, with the row's own sign.

        A sentence is for its own period alone, and so is a row for a part of a year, such as a successor's.
        """
        first, own = row.facts[0], row.at(span, original=original)
        item = self.item_of(first) if own or (first.origin == "table" and not row.loose) else None
        if item is None or row.line or len(item.facts) <= len(row.facts):
            return own
        bound = item.at(span, original=original)
        return (bound and (bound if item.sign_of(first) == row.sign_of(first) else -bound)) or own

    def span_of(self, fact: Fact) -> Span | None:
        return self.sources.span_of(fact)

    @cached_property
    def _items_by_fact(self) -> dict[str, Item]:
        return {fact.id: item for item in (*self.items, *reversed(self.lines.values())) for fact in item.facts}

    @cached_property
    @collector_paused()
    def _printed_lines(self) -> dict[str, Item]:
        def authority(fact: Fact) -> tuple[object, ...]:
            table = self.tables.get(fact.source)
            is_home = table is not None and table.statement == LINES[fact.line or ""].statement
            return table is None or table.statement is None, self.sources.ages[fact.document], not is_home

        debt = [fact for fact in self._printed if fact.line in PARTS_OF_DEBT]
        strays = {fact.id for fact in strays_of_debt(debt, self.sources)}
        printed = defaultdict(list)
        for fact in sorted((fact for fact in self._printed if fact.line and fact.id not in strays), key=authority):
            printed[fact.line or ""].append(fact)
        lines = {name: Item(facts, self.sources, LINES[name]) for name, facts in printed.items()}
        # An echo of one row of debt would pass for all the debt of its date.
        echoed = (name for name in lines if name not in PARTS_OF_DEBT)
        echoes = {name: sorted(self._echoes(lines[name]), key=lambda fact: fact.id) for name in echoed}
        return lines | {
            name: Item([*printed[name], *facts], self.sources, LINES[name]) for name, facts in echoes.items() if facts
        }

    def _echoes(self, line: Item) -> Iterator[Fact]:
        """An item that repeats a line in two periods is that line, and may have periods that it lacks."""
        known = {span: facts[0] for span, facts in line.by_span.items() if facts[0].value}
        name = line.facts[0].line
        for item in {item for fact in known.values() for item in self._items_by_size.get(abs(fact.value), ())}:
            shared = [(known[span], facts[0]) for span, facts in item.by_span.items() if span in known]
            is_known = len(shared) > 1 or any(fact.line == name for fact in item.facts)
            if not (is_known and shared and all(abs(ours.value) == abs(theirs.value) for ours, theirs in shared)):
                continue
            ours, theirs = shared[0]
            sign = line.sign_of(ours) * item.sign_of(theirs) * (1 if ours.value == theirs.value else -1)
            for span, (fact, *_) in item.by_span.items():
                if span not in line.by_span and (not span.quarters) == (ours.start is None):
                    yield replace(fact, negated=sign * item.sign_of(fact) < 0)

    @cached_property
    def _items_by_size(self) -> dict[Decimal, list[Item]]:
        items = defaultdict(list)
        for item in (each for each in self.items if each.facts[0].origin == "table" and len(each.by_span) > 1):
            for size in {abs(fact.value) for fact in item.facts}:
                items[size].append(item)
        return items
