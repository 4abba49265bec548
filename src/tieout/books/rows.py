"""Follow a row, in the same words, from table to table and from filing to filing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from tieout.books.item import agree
from tieout.books.wording import Words, overlap, plain, timeless
from tieout.core.ledger import Fact, Table
from tieout.models.words import terms

# How alike two tables must be for a row that both hold to be one row, where no shared figure settles it.
ALIKE_ACROSS_FILINGS = 0.4
ALIKE_IN_ONE_FILING = 0.85
MOST_COMPARED = 60  # of the rows in the same words that share no figure, so that the work stays linear
_BOILERPLATE = frozenset(
    terms(
        "quarter quarterly month months year years three six nine first second third fourth condensed consolidated "
        "unaudited item note notes ended fiscal following table shows presents millions thousands billions dollars "
        "january february march april may june july august september october november december "
    )
)


Dates = tuple[date | None, date | None]


@dataclass(frozen=True, slots=True, eq=False)
class _Setting:
    """The words of a table."""

    headings: Words
    introduction: Words
    labels: Words


@dataclass(slots=True, eq=False)
class _Row:
    facts: list[Fact]
    setting: _Setting
    by_period: dict[Dates, Fact] = field(default_factory=dict)
    run: int = 0  # how many rows just before it, in the same words, begin with its table and period

    def begins_like(self, other: "_Row") -> bool:
        ours, theirs = self.facts[0], other.facts[0]
        return self.setting is other.setting and ours.end == theirs.end and ours.start == theirs.start

    def stands_beside(self, other: "_Row") -> bool:
        return self.setting is other.setting and not self.by_period.keys().isdisjoint(other.by_period)

    def likeness(self, other: "_Row", settings: "_Likenesses") -> float:
        """Above zero where the two print the same quantity."""
        shared = [(self.by_period[key], fact) for key, fact in other.by_period.items() if key in self.by_period]
        if all(agree(*pair) for pair in shared) and any(first.value == second.value != 0 for first, second in shared):
            return 1
        ours, theirs = self.facts[0], other.facts[0]
        if (ours.start is None) != (theirs.start is None) or _differ_in_kind(ours, theirs):
            return 0
        alike = settings[self.setting, other.setting]
        alike *= (1 + overlap(plain(" ".join(ours.path)), plain(" ".join(theirs.path)))) / 2
        if self.facts[-1].document != theirs.document:
            return alike - ALIKE_ACROSS_FILINGS
        return 0 if shared else alike - ALIKE_IN_ONE_FILING


class _Likenesses(dict[tuple[_Setting, _Setting], float]):
    """Of two tables, worked out once for all their rows."""

    def __missing__(self, pair: tuple[_Setting, _Setting]) -> float:
        # A table that continues another, for an earlier year, has no introduction of its own.
        are_introduced = all(each.introduction for each in pair)
        topics = (each.headings | each.introduction if are_introduced else each.headings for each in pair)
        self[pair] = (overlap(*topics) + overlap(pair[0].labels, pair[1].labels)) / 2
        return self[pair]


def follow_rows(facts: Iterable[Fact], tables: Mapping[str, Table]) -> list[list[Fact]]:
    """Each row's facts, and each sentence's figure by itself. `facts` come document by document."""
    named: dict[object, list[_Row]] = defaultdict(list)
    printing: dict[tuple[object, Dates, Decimal], _Row] = {}
    settings = _Likenesses()
    for row in _rows(facts, tables):
        first = row.facts[0]
        own = first.source if first.origin != "table" else None
        key = own, plain("".join(first.path[-1:])), plain(timeless(first)), plain(first.qualifier), first.unit
        figures = [(key, dates, fact.value) for dates, fact in row.by_period.items() if fact.value]
        earlier = named[key]
        if earlier and earlier[-1].begins_like(row):
            row.run = earlier[-1].run + 1  # these all stand beside it, and need no look
        apart = (each for each in earlier[-MOST_COMPARED : len(earlier) - row.run] if not each.stands_beside(row))
        rivals = dict.fromkeys([*apart, *filter(None, map(printing.get, figures))])
        likenesses = {rival: rival.likeness(row, settings) for rival in rivals}
        twin = max(likenesses, key=likenesses.__getitem__, default=row)
        if likenesses.get(twin, 0) > 0:
            twin.facts += row.facts
            for dates, fact in row.by_period.items():
                twin.by_period.setdefault(dates, fact)
        else:
            earlier.append(twin := row)
        for figure in figures:
            printing.setdefault(figure, twin)
    return [row.facts for rows in named.values() for row in rows]


def _rows(facts: Iterable[Fact], tables: Mapping[str, Table]) -> Iterator[_Row]:
    by_source = defaultdict(list)
    for fact in facts:
        by_source[fact.source].append(fact)
    for source, own in by_source.items():
        table = tables.get(source)
        setting = _Setting(
            headings=_topic(" ".join((*table.section[-2:], table.title)) if table else ""),
            introduction=_topic(table.introduction if table else ""),
            labels=frozenset(" ".join(terms(label)) for label in set(map(timeless, own))),
        )
        rows: dict[object, list[_Row]] = defaultdict(list)
        for fact in own:
            # The same words twice for one period are two quantities, such as current and long-term debt.
            alike, period = rows[fact.path, timeless(fact), fact.qualifier, fact.unit], (fact.start, fact.end)
            if not alike or period in alike[-1].by_period:
                alike.append(_Row([], setting))
            alike[-1].facts.append(fact)
            alike[-1].by_period[period] = fact
        yield from (row for alike in rows.values() for row in alike)


def _differ_in_kind(first: Fact, second: Fact) -> bool:
    """Each segment may have a table of the same rows, and so may the outlook and the results."""
    ours, theirs = (plain(" ".join(owner.name for owner in fact.owner)) for fact in (first, second))
    is_forecast = ("guidance" in first.basis, "guidance" in second.basis)
    return bool(ours and theirs and not (ours <= theirs or theirs <= ours)) or len(set(is_forecast)) > 1


def _topic(text: str) -> Words:
    return frozenset(word for word in terms(text) if word.isalpha() and word not in _BOILERPLATE)
