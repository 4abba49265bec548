"""Which of a table's figures add up to which."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from tieout.core.ledger import Fact

ADDENDS_TRIED = 24


class Sums(NamedTuple):
    """For each figure, the position of the later one that it adds up to with its neighbours, or -1."""

    down: list[int]  # its column
    along: list[int]  # its row


def sums_of(facts: Sequence[Fact]) -> Sums:
    columns: defaultdict[Hashable, list[int]] = defaultdict(list)
    rows: defaultdict[Hashable, list[int]] = defaultdict(list)
    for number, fact in enumerate(facts):
        columns[fact.source, fact.position[1], fact.unit].append(number)
        rows[fact.source, fact.position[0], fact.end, fact.unit].append(number)
    printed = [float(fact.value) / 10**fact.scale for fact in facts]
    return Sums(_totals(columns.values(), printed), _totals(rows.values(), printed))


def _totals(lines: Iterable[Sequence[int]], values: Sequence[float]) -> list[int]:
    totals = [-1] * len(values)
    for line in lines:
        pending: list[int] = []
        for number in line:
            rest = values[number]
            for count, addend in enumerate(pending[: -ADDENDS_TRIED - 1 : -1] if abs(rest) > 9 else (), 1):
                rest -= values[addend]
                if -1.01 < rest < 1.01 and count > 1:
                    for each in pending[-count:]:
                        totals[each] = number
                    del pending[-count:]
                    break
            pending.append(number)
    return totals
