"""The sums in one table, down its columns and across its rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tieout.core.ledger import Fact
from tieout.ledger.ties.search import Rule, Strip, find_rules

_TOTAL = re.compile(
    r"\b(?:sub-?)?totals?\b|^net\b|\bnet$|^gross (?:profit|margin)|\bconsolidated\b|\bworldwide\b|^balances?\b"
    r"|\b(?:ending|closing|end of)\b|^(?:operating|comprehensive) \(?(?:income|profit|loss|earnings)"
    r"|^\(?(?:income|profit|loss|earnings)\b.{0,20}\b(?:before|from|for)\b|\bactivities$",
    re.I,
)
_GRAND_TOTAL = re.compile(r"total\b", re.I)
_DEDUCTED = re.compile(r"\W*(?:less|deduct|minus)\b(?! than)", re.I)
_NOT_ADDITIVE = re.compile(r"\b(?:average|price|per|rates?|life|term|yield)\b|%", re.I)
_COMPARISON = re.compile(r"\b(?:change|variance|increase|decrease|growth|better|worse|vs)\b", re.I)
_NEVER_SUMMED = ("ratio", "days", "years")

Grid = Mapping[int, Mapping[int, Fact]]  # facts by their strip, then by their place in it


@dataclass(frozen=True, slots=True)
class Sum:
    """A total, and the figures that the table's layout says make it up. It need not hold."""

    direction: Literal["down", "across"]
    total: Fact
    parts: tuple[tuple[int, Fact], ...]  # each with its sign, 1 or -1

    @property
    def expected(self) -> Decimal:
        return sum((sign * fact.value for sign, fact in self.parts), Decimal(0))


def sums_of(facts: Sequence[Fact], across: bool = True) -> list[Sum]:
    """The sums among the facts of one table."""
    by_unit = defaultdict(list)
    for fact in facts:
        if _is_additive(fact):
            by_unit[fact.unit].append(fact)
    return [found for group in by_unit.values() for found in (*_down(group), *(_across(group) if across else ()))]


def _is_additive(fact: Fact) -> bool:
    if fact.unit == "percent":  # shares of a whole add up, and rates of growth do not
        return not _COMPARISON.search(fact.column)
    return fact.unit not in _NEVER_SUMMED and "/" not in (fact.unit or "") and not _NOT_ADDITIVE.search(fact.qualifier)


def _down(facts: Sequence[Fact]) -> Iterator[Sum]:
    grid = _grid(facts, 0)
    strips = _strips(grid, lambda fact: (fact.path, fact.label))
    rules = find_rules(strips, tolerated=0.25)
    for rule in (*rules, *_stated_total(grid, strips, rules)):
        yield from _sums("down", rule, grid)


def _across(facts: Sequence[Fact]) -> Iterator[Sum]:
    """Columns add up side by side, or among those of one year where each segment shows several years."""
    facts = [fact for fact in facts if fact.unit != "percent" and not _COMPARISON.search(fact.qualifier)]
    is_one_period = all(len({fact.period for fact in row.values()}) == 1 for row in _grid(facts, 0).values())
    by_period: dict[object, list[Fact]] = defaultdict(list)
    for column in _grid(facts, 1).values():
        periods = Counter(fact.period for fact in column.values())
        by_period[None if is_one_period else periods.most_common(1)[0][0]] += column.values()
    done = set()
    for group in (*by_period.values(), *([facts] if len(by_period) > 1 else [])):
        grid = _grid([fact for fact in group if fact.position[1] not in done], 1)
        if len(grid) > 2:
            for rule in find_rules(_strips(grid, lambda fact: ((), fact.qualifier or fact.column)), tolerated=0.1):
                done |= set(grid)
                yield from _sums("across", rule, grid)


def _grid(facts: Sequence[Fact], axis: int) -> Grid:
    grid: defaultdict[int, dict[int, Fact]] = defaultdict(dict)
    for fact in facts:
        grid[fact.position[axis]][fact.position[1 - axis]] = fact
    return dict(sorted(grid.items()))


def _strips(grid: Grid, name_of: Callable[[Fact], tuple[tuple[str, ...], str]]) -> list[Strip]:
    places = sorted({place for facts in grid.values() for place in facts})
    strips = []
    for index, facts in grid.items():
        first = next(iter(facts.values()))
        block, name = name_of(first)
        values = [float(facts[place].value) if place in facts else 0.0 for place in places]
        digits = [float(facts[place].last_digit) if place in facts else 0.0 for place in places]
        strips.append(
            Strip(index, values, digits, not name or bool(_TOTAL.search(name)), bool(_DEDUCTED.match(name)), block)
        )
    return strips


def _stated_total(grid: Grid, strips: Sequence[Strip], rules: Sequence[Rule]) -> Iterator[Rule]:
    """A lone column has no neighbour to vouch for it, but a plain list that ends in "Total" should still foot."""
    if rules or len(strips) < 3 or len(strips[0].values) > 1:
        return
    *parts, total = strips
    [stated] = grid[total.index].values()
    is_whole = stated.unit != "percent" or stated.value == 100
    if is_whole and _GRAND_TOTAL.match(stated.label) and not any(part.is_total for part in parts):
        yield Rule(total, tuple((-1 if part.is_deducted and part.values[0] > 0 else 1, part) for part in parts))


def _sums(direction: Literal["down", "across"], rule: Rule, grid: Grid) -> Iterator[Sum]:
    for place, total in grid[rule.total.index].items():
        parts = tuple((sign, grid[strip.index][place]) for sign, strip in rule.parts if place in grid[strip.index])
        if len(parts) > 1 or (parts and parts[0][0] == rule.parts[0][0]):
            yield Sum(direction, total, parts)
