"""Which of a statement's rows are totals. Not every row that other rows add up to is one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tieout.core.ledger import Fact
from tieout.ledger.ties.footing import Sum, sums_of

_RESULTS = frozenset(("gross_profit", "operating_income", "pretax_income", "net_income_total", "net_income"))
_COSTS = frozenset(("cost_of_revenue", "operating_expenses", "total_costs"))


def totals_of(facts: Sequence[Fact]) -> list[Sum]:
    """The sums down one table that say how a row is made, and not just what it equals."""
    printed = {fact.id: fact for fact in facts}
    # A result is a total by its line, however its label is spelt.
    worded = [replace(fact, label=f"Total {fact.label}") if fact.line in _RESULTS else fact for fact in facts]
    sums = [
        _downwards(Sum("down", printed[each.total.id], tuple((sign, printed[part.id]) for sign, part in each.parts)))
        for each in sums_of(worded, across=False)
    ]
    rows = defaultdict(list)
    for each in sums:
        rows[each.total.position[0]].append(each)
    sums = [each for row in rows.values() if not _is_chance(row) for each in row]
    remainders = {each.total.position[0] for each in sums if _is_remainder(each, sums)}
    return [each for each in sums if each.total.position[0] not in remainders]


def _downwards(found: Sum) -> Sum:
    """A row may head its own parts, but revenue is not made of its costs and what they leave."""
    *others, (_, last) = found.parts
    has_costs = found.total.line == "revenue" and any(part.line in _COSTS for _, part in others)
    if has_costs and found.total.position < last.position:
        return Sum("down", last, ((1, found.total), *((-sign, part) for sign, part in others)))
    return found


def _is_chance(row: Sequence[Sum]) -> bool:
    """Whether a row that is neither a standard line nor called a total fails to foot in some column."""
    is_named = any(each.total.line or "total" in each.total.label.lower() for each in row)
    return not is_named and any(
        abs(each.expected - each.total.value) > each.total.last_digit * (len(each.parts) + 1) / 2 for each in row
    )


def _is_remainder(found: Sum, sums: Sequence[Sum]) -> bool:
    """Whether it is added to what it deducts, as equity is to liabilities, and so is a part of that sum."""
    deducted = {part.id for sign, part in found.parts if sign < 0 and part.value}
    added = ({part.id for sign, part in each.parts if sign > 0} for each in sums)
    return bool(deducted) and any({found.total.id, *deducted} <= parts for parts in added)
