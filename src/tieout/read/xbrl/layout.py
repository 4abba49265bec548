"""Which of an instance's numbers stand together in a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from tieout.core.document import Axes
from tieout.core.period import Period
from tieout.read import limits
from tieout.read.xbrl import concepts
from tieout.read.xbrl.amounts import Amount
from tieout.read.xbrl.taxonomy import Presentation, Presented, Taxonomy

SPARSE = 4  # a column with this many times fewer figures than the fullest has strayed in from another table
_HEADS_NOTHING = re.compile(r"(?:Table|LineItems|Axis|Domain|Member|TextBlock)$")
_NO_CASH_FLOW = re.compile(r"(?:Other)?ComprehensiveIncome")
_OF_EQUITY = re.compile(r"EquityComponents|ComponentsOfEquity")
_DEDUCTED = re.compile(r"Payments|Repayments|PurchaseOf|DividendsPaid|Treasury(?:Stock|Shares)")


class Line(NamedTuple):
    label: str
    amounts: Sequence[Amount] = ()
    depth: int = 0
    is_negated: bool = False  # printed with the other sign than it is tagged with


class Layout(NamedTuple):
    title: str
    lines: Sequence[Line]


def layouts_of(runs: Sequence[Sequence[Amount]], taxonomy: Taxonomy) -> list[Layout]:
    """`runs` are the numbers in the file's order, cut at each note. Each is in some table, or else repeats one."""
    finest = {_key(each): each for each in sorted(_flat(runs), key=lambda each: (-each.last_digit, -each.position))}
    by_concept: defaultdict[str, list[Amount]] = defaultdict(list)
    for amount in sorted(finest.values(), key=lambda each: each.position):
        by_concept[amount.tag.concept].append(amount)
    layouts, looked_at = [], 0
    for presentation in taxonomy.presentations():
        looked_at += sum(len(by_concept.get(each.concept, ())) for each in presentation.concepts)
        limits.require_within(looked_at, limits.MAX_CELLS, "cells")
        layouts.append(_presented(presentation, by_concept, taxonomy))
    layouts = [layout for layout in layouts if any(line.amounts for line in layout.lines)]
    layouts = layouts or list(_statements_as_printed(runs, taxonomy))
    shown = {_key(amount) for layout in layouts for line in layout.lines for amount in line.amounts}
    for concept, amounts in by_concept.items():
        label = taxonomy.label(concept)
        rest = (each for each in amounts if _key(each) not in shown)
        layouts += [Layout(label, [Line(label, own)]) for own in _grouped(rest, _unit_and_axes)]
    return layouts


def _flat(groups: Iterable[Iterable[Amount]]) -> list[Amount]:
    return [amount for group in groups for amount in group]


def _key(amount: Amount) -> tuple[str, Period, Axes, str | None]:
    return amount.tag.concept, amount.tag.period, amount.tag.members, amount.tag.unit


def _unit_and_axes(amount: Amount) -> tuple[str | None, ...]:
    return amount.tag.unit, *(axis for axis, _ in amount.tag.members)


def _grouped(amounts: Iterable[Amount], key: Callable[[Amount], object]) -> list[list[Amount]]:
    groups: dict[object, list[Amount]] = {}
    for amount in amounts:
        groups.setdefault(key(amount), []).append(amount)
    return list(groups.values())


def _presented(presentation: Presentation, by_concept: dict[str, list[Amount]], taxonomy: Taxonomy) -> Layout:
    """A presentation names concepts and members, but no periods."""
    named = {each.concept for each in presentation.concepts}

    def own(concept: str) -> Iterator[Amount]:
        for amount in by_concept.get(concept, ()):
            if all(axis in named and (member in named or ":" not in member) for axis, member in amount.tag.members):
                yield amount

    rows = [each for each in presentation.concepts if each.depth and not _HEADS_NOTHING.search(each.concept)]
    filled = {(each.concept, amount.tag.period) for each in rows if not _edge(each) for amount in own(each.concept)}
    counts = Counter(period for _, period in filled)
    periods = {period for period, count in counts.items() if SPARSE * count > max(counts.values())}
    flows = [(period.start, period.end) for period in periods if period.start]
    edges = {
        "start": {Period(None, date.fromordinal(max(start.toordinal() - 1, 1))) for start, _ in flows},
        "end": {Period(None, end) for _, end in flows},
    }
    top, lines = min((each.depth for each in rows), default=0), []
    for each in rows:
        wanted = edges.get(_edge(each), periods)
        amounts = (amount for amount in own(each.concept) if amount.tag.period in wanted)
        label, depth = taxonomy.label(each.concept, each.role), each.depth - top
        lines += [Line(label, unit, depth, "negated" in each.role) for unit in _grouped(amounts, lambda a: a.tag.unit)]
        if each.concept.endswith("Abstract"):
            lines.append(Line(label, depth=depth))
    return Layout(presentation.title, lines)


def _edge(presented: Presented) -> str:
    """Whether a balance opens or closes its table's periods."""
    found = re.search("period(start|end)", presented.role.lower())
    return found[1] if found else ""


class _Row(NamedTuple):
    name: str
    members: Axes
    periods: frozenset[Period]
    amounts: list[Amount]

    def has(self, pattern: re.Pattern[str]) -> bool:
        return not self.members and len(self.periods) > 1 and bool(pattern.match(self.name))


def _statements_as_printed(runs: Sequence[Sequence[Amount]], taxonomy: Taxonomy) -> Iterator[Layout]:
    """An instance that was extracted from a page keeps its order, so a statement is the rows around its totals.

    Any other instance gets no statements: a note's row, taken for the balance sheet's, could count a debt twice.
    """
    rows = next(filter(_balances, map(_rows, runs)), [])
    balances, cash = _balances(rows), _cash_flows(rows)
    names = [row.name for row in balances]
    if names == sorted(names):
        return
    taken = {row.amounts[0].position for row in cash}
    income = _income([row for row in rows if row.amounts[0].position not in taken])
    for title, own in ((concepts.INCOME, income), (concepts.BALANCE_SHEET, balances), (concepts.CASH_FLOW, cash)):
        labels = (taxonomy.label(row.amounts[0].tag.concept) for row in own)
        negated = (own is not income and bool(_DEDUCTED.match(row.name)) for row in own)
        lines = [Line(label, row.amounts, 0, sign) for label, row, sign in zip(labels, own, negated, strict=True)]
        yield from [Layout(title, lines)] if lines else []


def _rows(run: Sequence[Amount]) -> list[_Row]:
    """A row ends where its concept does, or where a period comes again. Its label may hold numbers of other kinds."""
    groups: list[dict[Period, Amount]] = []
    last = None
    for amount in run:
        tag = amount.tag
        if (tag.concept, tag.members, tag.unit) != last or tag.period in groups[-1]:
            groups.append({})
        groups[-1][tag.period], last = amount, (tag.concept, tag.members, tag.unit)
    rows = [list(group.values()) for group in groups]
    return [
        _Row(concepts.name_of(row[0].tag.concept), row[0].tag.members, frozenset(group), row)
        for row, group in zip(rows, groups, strict=True)
    ]


def _around(rows: Sequence[_Row], total: re.Pattern[str], fits: Callable[[_Row, _Row], bool]) -> list[_Row]:
    """The rows that fit, on both sides of the first that has a total."""
    at = next((index for index, row in enumerate(rows) if row.has(total)), None)
    if at is None:
        return []
    above = takewhile(lambda row: fits(row, rows[at]), reversed(rows[:at]))
    return [*reversed(list(above)), *takewhile(lambda row: fits(row, rows[at]), rows[at:])]


def _money(rows: Iterable[_Row]) -> list[_Row]:
    return [row for row in rows if row.amounts[0].kind == "money"]


def _balances(rows: Sequence[_Row]) -> list[_Row]:
    found = _around(_money(rows), concepts.ASSETS, lambda row, total: row.periods <= total.periods)
    return found[: next((index for index, row in enumerate(found, 1) if row.has(concepts.CLAIMS)), 0)]


def _income(rows: Sequence[_Row]) -> list[_Row]:
    """It ends where the next statement starts again from the result."""
    total = concepts.PER_SHARE if any(row.has(concepts.PER_SHARE) for row in rows) else concepts.RESULT
    found = _around(rows, total, lambda row, _: all(period.start for period in row.periods))
    results: set[str] = set()
    is_complete = False
    for index, row in enumerate(found):
        if row.has(concepts.RESULT):
            if row.name in results or is_complete:
                return found[:index]
            results.add(row.name)
        is_complete = is_complete or row.has(concepts.PER_SHARE)
    return found


def _cash_flows(rows: Sequence[_Row]) -> list[_Row]:
    """Up to the closing balance. What follows may be another statement."""

    def fits(row: _Row, total: _Row) -> bool:
        is_other = _NO_CASH_FLOW.match(row.name) or any(_OF_EQUITY.search(axis) for axis, _ in row.members)
        return (_is_cash(row) or row.periods <= total.periods) and not is_other

    found = _around(_money(rows), concepts.OPERATING_CASH, fits)
    end = max((index for index, row in enumerate(found, 1) if _is_cash(row)), default=0)
    return found[:end] if any(row.has(concepts.OPERATING_CASH) for row in found[:end]) else found


def _is_cash(row: _Row) -> bool:
    return "Cash" in row.name and not any(period.start for period in row.periods)
