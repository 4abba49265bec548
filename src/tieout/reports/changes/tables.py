"""Tables that both filings print, set one against the other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.books.item import agree
from tieout.books.wording import Words, overlap, plain, timeless
from tieout.core.ledger import Fact, Ledger, Table
from tieout.core.statement import STATEMENTS
from tieout.ledger.ties.accounts import grouped, unique

SAME_TABLE = 0.5  # the share of their rows, for two tables to be one
SAME_ROW = 0.5  # the share of their words, for two labels of one table to be one
MOST_LONE = 6  # rows; a table that lacks more was set out anew, or cut in two by a page

Row = list[Fact]


@dataclass(eq=False)
class Grid:
    table: Table
    facts: Sequence[Fact]

    @cached_property
    def rows(self) -> dict[Words, list[Row]]:
        """By the words of their labels, which a table may repeat under several headings."""
        printed = grouped(self.facts, lambda fact: fact.position[0]).values()
        return {label: rows for label, rows in grouped(printed, lambda row: _label(row[0])).items() if label}

    @cached_property
    def figures(self) -> set[Hashable]:
        return {_figure(fact) for fact in self.facts if fact.value and fact.end}

    @cached_property
    def cells(self) -> dict[Hashable, Fact]:
        """Those that their row, column and period tell from all the others."""
        dated = (fact for fact in self.facts if fact.end)
        return unique(dated, lambda f: (f.path[-1:], plain(timeless(f)), plain(f.qualifier), f.unit, f.period))


def twins(old: Ledger, new: Ledger) -> Iterator[tuple[Grid, Grid]]:
    """Tables that share most of their rows. Shared figures and headings choose among those that look alike."""
    holding = defaultdict(list)
    for grid in _grids(new):
        for label in grid.rows:
            holding[label].append(grid)
    candidates = []
    for ours in _grids(old):
        for theirs, shared in Counter(grid for label in ours.rows for grid in holding[label]).items():
            figures = len(ours.figures & theirs.figures) / max(len(ours.figures), 1)
            if (shared > 1 or figures) and (rows := shared / max(len(ours.rows), len(theirs.rows))) >= SAME_TABLE:
                headings = overlap(*(plain(" ".join(each.table.section[-2:])) for each in (ours, theirs)))
                candidates.append((rows + headings + 2 * figures, ours, theirs))
    taken: set[Grid] = set()
    for _, ours, theirs in sorted(candidates, key=lambda candidate: -candidate[0]):
        if taken.isdisjoint((ours, theirs)):
            taken |= {ours, theirs}
            yield ours, theirs


def differing_cells(old: Grid, new: Grid) -> list[tuple[Fact, Fact]]:
    """None where most of their cells differ, as the tables may then be of two different things."""
    shared = [(old.cells[name], fact) for name, fact in new.cells.items() if name in old.cells]
    differing = [pair for pair in shared if not agree(*pair)]
    confirming = sum(bool(pair[0].value) and agree(*pair) for pair in shared)
    return differing if len(differing) <= confirming else []


def lone_rows(old: Ledger, new: Ledger, pairs: Sequence[tuple[Grid, Grid]]) -> Iterator[Row]:
    """The rows that only one of two twins has, unless they moved elsewhere or are named by a date."""
    for ledger, sides in ((new, pairs), (old, [(theirs, ours) for ours, theirs in pairs])):
        elsewhere = grouped((fact for fact in ledger.facts if fact.origin == "table" and fact.value), _figure)
        lacking = (list(_lacking(own, other)) for own, other in sides)
        for row in (row for rows in lacking if len(rows) <= MOST_LONE for row in rows):
            has_moved = any(_label(fact) & _label(each) for fact in row for each in elsewhere.get(_figure(fact), ()))
            is_text = any(row[0].label in each.text and row[0].text in each.text for each in ledger.sentences)
            if not (has_moved or is_text) and timeless(row[0]) == row[0].label:
                yield row


def _lacking(own: Grid, other: Grid) -> Iterator[Row]:
    """Those that the other table has neither under a like label, nor by their figures."""
    strays = [label for label in other.rows if label not in own.rows]
    for label, rows in own.rows.items():
        namesakes = other.rows.get(label, ())
        if len(rows) <= len(namesakes) or any(overlap(label, stray) >= SAME_ROW for stray in strays):
            continue
        unknown = [row for row in rows if other.figures.isdisjoint(map(_figure, row))]
        if len(unknown) <= len(rows) - len(namesakes):
            yield from unknown


def _grids(ledger: Ledger) -> list[Grid]:
    """The three statements are left to the books, which join their rows."""
    facts = grouped((fact for fact in ledger.facts if fact.origin == "table"), lambda fact: fact.source)
    others = (table for table in ledger.tables if table.statement not in STATEMENTS or table.entity)
    return [Grid(table, facts[table.id]) for table in others if table.id in facts]


def _label(fact: Fact) -> Words:
    """Its numbers count only in a debt's name."""
    return frozenset(word for word in plain(timeless(fact)) if fact.instrument or word.isalpha())


def _figure(fact: Fact) -> Hashable:
    return fact.start, fact.end, abs(fact.value)
