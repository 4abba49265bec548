"""Edges between the figures of tables: one period to the next, parts to their total, a note to its statement."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from tieout.core.ledger import Fact, Link, Table
from tieout.ledger.lines.labels import plain
from tieout.ledger.ties.footing import sums_of

PARTICULAR = 100  # a figure this many times its last digit is seldom repeated by chance


def temporal_links(cells: Sequence[Fact]) -> Iterator[Link]:
    """From a figure to the next period's, for standard lines and where the two are in different tables.

    Any other row's periods stand side by side in their table, where a link would say nothing new.
    """
    series: dict[object, dict[date, Fact]] = defaultdict(dict)
    for fact in cells:
        if period := fact.period:
            subject = fact.line or (fact.section, fact.path, fact.label, fact.qualifier, fact.unit)
            series[subject, round(period.days / 30)].setdefault(period.end, fact)
    for by_end in series.values():
        for earlier, later in pairwise(by_end[end] for end in sorted(by_end)):
            if earlier.line or earlier.source != later.source:
                yield Link("temporal", earlier.id, later.id)


def accounting_links(cells: Sequence[Fact], tables: Sequence[Table]) -> Iterator[Link]:
    """Each relation between rows is linked once, in the first column that shows it."""
    by_table = defaultdict(list)
    for fact in cells:
        by_table[fact.source].append(fact)
    pairs = [
        (part, found.total)
        for facts in by_table.values()
        for found in sums_of(facts, across=False)
        for _, part in found.parts
    ]
    pairs += _repeated_from_statements(cells, {table.id for table in tables if table.statement})
    links: dict[object, Link] = {}
    for first, second in pairs:
        rows = first.source, first.position[0], second.source, second.position[0]
        links.setdefault(rows, Link("accounting", first.id, second.id))
    return iter(links.values())


def _repeated_from_statements(cells: Sequence[Fact], statements: set[str]) -> Iterator[tuple[Fact, Fact]]:
    """A note's figure and the statement's that it equals, where it is a total or shares a word with it."""
    stated: dict[object, Fact] = {
        (fact.period, abs(fact.value), fact.unit): fact
        for fact in reversed(cells)
        if fact.source in statements and fact.period and abs(fact.value) >= PARTICULAR * fact.last_digit
    }
    for fact in cells:
        if fact.source not in statements and (original := stated.get((fact.period, abs(fact.value), fact.unit))):
            words = set(plain(fact.label).split())
            if not words or words & {"total", *plain(original.label).split()}:
                yield fact, original
