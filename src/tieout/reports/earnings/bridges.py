"""A release's bridges from a reported figure to an adjusted one, each with a check that it foots.

A bridge that does not foot must still be known for one. It is, where the same rows foot for the table's other periods,
or where a table that is called a reconciliation has only adjustments between two figures of one name.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from tieout.core.earnings import BridgeRow, Reconciliation
from tieout.core.ledger import Fact, Table
from tieout.core.period import Span
from tieout.core.tie import Tie
from tieout.ledger.bases.bridges import is_a_result, is_a_subtotal, is_deducted
from tieout.ledger.bases.words import senses_of
from tieout.ledger.ties.verdict import slack_of, tie_of
from tieout.program.bound import Bound
from tieout.reports.earnings.measures import bare, is_the_whole, kind_of, standard_name, words_of
from tieout.reports.earnings.release import Release

MOST_STEPS = 40
MOST_FREE_SIGNS = 4  # beyond this, some choice of signs fits by chance
_OTHER_NAMES = {("net_income", "ebitda"), ("operating_income", "ebitda"), ("operating_cash_flow", "free_cash_flow")}


@dataclass(frozen=True, slots=True)
class _Lane:
    """One column of a table, or one row where the bridge runs across the columns."""

    facts: Mapping[int, Fact]  # by their place along it
    is_a_row: bool

    def name(self, fact: Fact) -> str:
        return (fact.qualifier or fact.column) if self.is_a_row else fact.label

    def is_adjusted(self, fact: Fact) -> bool:
        """Whether it is called an adjusted figure, and not an adjustment."""
        return fact.form != "change" and senses_of(self.name(fact)) & {"adjusted", "adjustment"} == {"adjusted"}

    def is_an_end(self, fact: Fact) -> bool:
        if "adjusted" not in fact.basis or fact.form == "change" or "adjustment" in senses_of(self.name(fact)):
            return False
        return self.is_adjusted(fact) or (not self.is_a_row and is_a_result(fact.label) and _is_telling(fact))

    def starts(self, end: int) -> list[int]:
        """The reported figures before an end and then the adjusted ones, the nearest first."""
        total = self.facts[end]
        places = [
            place
            for place, fact in self.facts.items()
            if end - MOST_STEPS <= place < end and fact.form != "change" and fact.value and fact.unit == total.unit
            if self.is_a_row or is_a_result(fact.label) or senses_of(fact.label) & {"reported", "adjusted"}
        ]
        return sorted(places, key=lambda place: ("adjusted" in self.facts[place].basis, -place))

    def between(self, start: int, end: int) -> list[Fact]:
        return [fact for place, fact in self.facts.items() if start < place < end and fact.value]


@dataclass(frozen=True, slots=True)
class _Bridge:
    lane: _Lane
    start: int
    end: int
    steps: Sequence[tuple[int, Fact]]  # each with its sign

    @property
    def tie(self) -> Tie:
        return tie_of("footing", self.lane.facts[self.end], [(1, self.lane.facts[self.start]), *self.steps], "")


def reconciliations(release: Release, span: Span) -> list[Reconciliation]:
    """Those of the whole company. One that another passes through, or repeats, is left out."""
    by_table = defaultdict(list)
    for fact in release.ledger.facts:
        if fact.origin == "table" and "guidance" not in fact.basis and "change" not in fact.qualifier:
            by_table[fact.source].append(fact)
    found: dict[object, Reconciliation] = {}
    for table, is_a_row in product(release.ledger.tables, (False, True)):
        lanes = [] if table.statement else _lanes(by_table[table.id], is_a_row)
        for lane in lanes:
            ends = [place for place, fact in lane.facts.items() if _is_wanted(fact, lane, release, span)]
            bridges = [bridge for end in ends if (bridge := _footing(lane, end) or _broken(lane, end, lanes, table))]
            for bridge in (each for each in bridges if each.steps and not _is_passed(each, bridges)):
                found.setdefault(
                    (lane.facts[bridge.start].value, lane.facts[bridge.end].value), _checked(bridge, release)
                )
    return list(found.values())


def _lanes(facts: Sequence[Fact], is_a_row: bool) -> list[_Lane]:
    lanes: dict[object, dict[int, Fact]] = defaultdict(dict)
    for fact in (fact for fact in facts if not (is_a_row and fact.owner)):  # its columns may be segments
        lanes[fact.position[not is_a_row], fact.period][fact.position[is_a_row]] = fact
    return [_Lane(lane, is_a_row) for lane in lanes.values() if len(lane) > 2]


def _is_wanted(fact: Fact, lane: _Lane, release: Release, span: Span) -> bool:
    is_own = not fact.owner and "unknown" not in fact.basis and (lane.is_a_row or is_the_whole(fact))
    return is_own and release.books.span_of(fact) == span and lane.is_an_end(fact)


def _is_passed(bridge: _Bridge, others: Sequence[_Bridge]) -> bool:
    longer = (other for other in others if other.start == bridge.start and other.end > bridge.end)
    return bridge.tie.status != "break" and any(other.tie.status != "break" for other in longer)


def _footing(lane: _Lane, end: int) -> _Bridge | None:
    """From the first start whose steps lead to the end."""
    bridges = (bridge for start in lane.starts(end) for bridge in _readings(lane, start, end, MOST_FREE_SIGNS))
    return next((bridge for bridge in bridges if bridge.tie.status != "break"), None)


def _broken(lane: _Lane, end: int, lanes: Sequence[_Lane], table: Table) -> _Bridge | None:
    others = [_footing(other, end) for other in lanes if other is not lane and end in other.facts]
    shown = [each.start for each in others if each and each.steps and _is_telling(each.lane.facts[end])]
    start = max(shown, key=shown.count) if 2 * len(shown) >= max(len(others), 1) else _namesake(lane, end, table)
    if start is None or start not in lane.starts(end):
        return None
    if any(not _is_like(fact, lane.facts[end]) for fact in lane.between(start, end)):
        return None  # a step may have been read in another unit, and the gap be tieout's own
    return min(_readings(lane, start, end, 0), key=lambda bridge: abs(bridge.tie.gap))


def _namesake(lane: _Lane, end: int, table: Table) -> int | None:
    """The reported figure that a reconciliation names, where no other result stands between it and the end."""
    if lane.is_a_row or "reconcil" not in " ".join((table.title, table.introduction, *table.section[-1:])).lower():
        return None
    total = lane.facts[end]
    for place, fact in reversed([(place, fact) for place, fact in lane.facts.items() if place < end]):
        first, last = (standard_name(words_of(each), kind_of(each.unit)) for each in (fact, total))
        if lane.is_adjusted(fact):
            return None
        if (first, last) in _OTHER_NAMES or (first or bare(fact.label)) == (last or bare(total.label)):
            return place
    return None


def _readings(lane: _Lane, start: int, end: int, most_free: int) -> Iterator[_Bridge]:
    """With the signs that the steps may have: as printed, as worded, all turned, and for a few of them any at all."""
    first, total = lane.facts[start], lane.facts[end]
    printed = [fact for fact in lane.between(start, end) if _is_like(fact, total)]
    for sign_of in (lambda _: 1, lambda fact: -1 if is_deducted(fact) else 1, _as_a_deduction, lambda _: -1):
        yield _Bridge(lane, start, end, _steps(first, [(sign_of(fact), fact) for fact in printed], lane))
    if len(printed) <= most_free and _is_telling(total) and not any(map(lane.is_adjusted, printed)):
        yield from (
            _Bridge(lane, start, end, list(zip(signs, printed, strict=True)))
            for signs in product((1, -1), repeat=len(printed))
        )


def _as_a_deduction(fact: Fact) -> int:
    """For a table that has brackets round some of what it takes away."""
    return -1 if is_deducted(fact) and fact.value > 0 else 1


def _steps(start: Fact, terms: Sequence[tuple[int, Fact]], lane: _Lane) -> list[tuple[int, Fact]]:
    """Without the subtotals among them."""
    steps: list[tuple[int, Fact]] = []
    for sign, fact in terms:
        above = [(1, start), *steps]
        is_called_one = is_a_subtotal(fact.label)
        if is_called_one or _is_telling(fact):
            runs = [above[first:] for first in range(len(above) - (not is_called_one))]
        else:
            runs = [above] if lane.is_adjusted(fact) else []
        if not any(_add_up(run, fact, way) for run in runs for way in {1, sign}):
            steps.append((sign, fact))
    return steps


def _add_up(terms: Sequence[tuple[int, Fact]], total: Fact, sign: int) -> bool:
    gap = sum(way * fact.value for way, fact in terms) - sign * total.value
    return abs(gap) <= slack_of(*(fact for _, fact in terms))


def _is_like(step: Fact, total: Fact) -> bool:
    """A step for each share or in points is often printed with no sign of its unit."""
    return step.unit == total.unit or (step.unit is None and step.last_digit == total.last_digit)


def _is_telling(fact: Fact) -> bool:
    """Whether it has digits enough that a sum does not meet it by chance."""
    return abs(fact.value) >= 100 * fact.last_digit


def _checked(bridge: _Bridge, release: Release) -> Reconciliation:
    lane, tie = bridge.lane, bridge.tie
    assert tie.status != "footnoted", "only a note's tie to a statement is"

    def step(sign: int, fact: Fact) -> BridgeRow:
        return BridgeRow(label=lane.name(fact), figure=release.cell(Bound(fact.id) if sign > 0 else -Bound(fact.id)))

    def outer(fact: Fact) -> BridgeRow:
        """It also says what the lane is of."""
        label = ": ".join(filter(None, (lane.name(fact), fact.label if lane.is_a_row else fact.qualifier)))
        return BridgeRow(label=label, figure=release.cell(Bound(fact.id)))

    return Reconciliation(
        start=outer(lane.facts[bridge.start]),
        steps=tuple(step(*each) for each in bridge.steps),
        end=outer(lane.facts[bridge.end]),
        status=tie.status,
        gap=tie.gap,
        slack=tie.slack,
    )
