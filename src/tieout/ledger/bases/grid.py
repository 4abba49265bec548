"""A table's facts as rows and columns, each with what is known so far of its basis and form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from tieout.core.fact import Form
from tieout.core.ledger import Fact, Ledger, Table
from tieout.ledger.bases.words import senses_of

Amount = tuple[Decimal, date | None, date | None]


@dataclass(slots=True, eq=False)
class Strip:
    """A row or a column."""

    text: str
    senses: set[str]  # of its own words, and then of its place in the table
    cells: dict[int, Fact] = field(default_factory=dict)  # by their position along it
    form: Form = "level"

    @property
    def first(self) -> Fact:
        return next(iter(self.cells.values()))

    def is_among(self, amounts: set[Amount]) -> bool:
        """Whether at least half of its telling figures are among the amounts."""
        found = [amount_of(fact) in amounts for fact in self.cells.values() if is_telling(fact)]
        return bool(found) and 2 * sum(found) >= len(found)


@dataclass(slots=True)
class Grid:
    """The part of a table that stands under one set of headers."""

    table: Table
    facts: list[Fact]
    rows: dict[int, Strip]
    columns: dict[int, Strip]

    @property
    def surroundings(self) -> str:
        return f"{self.table.title}. {self.table.introduction}"


def grids_of(ledger: Ledger) -> Iterator[Grid]:
    by_table: dict[str, list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        by_table[fact.source].append(fact)
    for table in ledger.tables:
        for facts in _panels(by_table[table.id]):
            yield _grid(table, facts)


def amount_of(fact: Fact) -> Amount:
    return abs(fact.value), fact.start, fact.end


def is_telling(fact: Fact) -> bool:
    """Whether it has digits enough that meeting them again is no coincidence."""
    return fact.unit != "percent" and len(fact.value.as_tuple().digits) > 1


def foots(parts: Iterable[Decimal], total: Fact) -> bool:
    """Whether amounts add up to a figure, within the rounding of each."""
    amounts = list(parts)
    return abs(sum(amounts) - total.value) <= total.last_digit * (len(amounts) // 3)


def _panels(facts: list[Fact]) -> Iterator[list[Fact]]:
    """A new panel starts at the row in which a column has another header."""
    headers: dict[int, str] = {}
    start = row_start = 0
    for index, fact in enumerate(facts):
        row, column = fact.position
        if row != facts[row_start].position[0]:
            row_start = index
        if headers.setdefault(column, fact.column) != fact.column:
            yield facts[start:row_start]
            start, headers = row_start, {each.position[1]: each.column for each in facts[row_start : index + 1]}
    if facts:
        yield facts[start:]


def _grid(table: Table, facts: list[Fact]) -> Grid:
    rows: dict[int, Strip] = {}
    columns: dict[int, Strip] = {}
    for fact in facts:
        row, column = fact.position
        if row not in rows:
            rows[row] = Strip(fact.label, set(senses_of(fact.label)))
        if column not in columns:
            words = fact.qualifier if fact.column else ""
            columns[column] = Strip(fact.column, set(senses_of(fact.column) | senses_of(words)))
        rows[row].cells[column] = columns[column].cells[row] = fact
    return Grid(table, facts, rows, dict(sorted(columns.items())))
