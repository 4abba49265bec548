"""From the sign that is printed to the one that formulas expect."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.ledger.lines.catalog import Line
from tieout.ledger.lines.rows import Row

_DOWN = re.compile(r"\b(loss|losses|deficit|used|decrease|outflow)\b")
_UP = re.compile(r"\b(income(?! tax)|earnings|profit|equity|provided|generated|from(?! op| con)|increase|inflow)\b")
_BENEFIT = re.compile(r"benefit|credit|recovery")
_CHARGE = re.compile(r"expense|provision|charge")
_INCOME_IN_BRACKETS = re.compile(r"\((?:net )?(?:income|earnings|profits?|gains?)\)")
_BRACKETED = re.compile(r"\([^()]*\)")


def canonical_value(fact: Fact) -> Decimal:
    """The value with costs and outflows positive, and losses and tax benefits negative."""
    return -fact.value if fact.negated else fact.value


def is_negated(line: Line, fact: Fact, chosen: Mapping[str, Row], rows: Sequence[Row]) -> bool:
    row = chosen[line.name]
    match line.sign:
        case "positive":
            return fact.value < 0
        case "worded":
            return fact.value > 0 and _says_only_loss(row)
        case "bracketed":
            return bool(fact.value) and bool(_INCOME_IN_BRACKETS.search(fact.label.lower()))
        case "tax":
            return bool(fact.value) and _prints_charge_negative(row, rows)
        case "minority":
            whole, own = chosen.get("net_income_total"), chosen.get("net_income")
            return bool(fact.value and whole and own and _is_added(whole, row, [own]))
    return False


def is_stated_negated(line: Line, fact: Fact) -> bool:
    """A sentence has no brackets: "a net loss of $5 million" and "a tax benefit of $5 million" are negative."""
    words = fact.label.lower()
    if line.sign == "tax":
        return fact.value > 0 and bool(_BENEFIT.search(words)) and not _CHARGE.search(words)
    return line.sign == "worded" and fact.value > 0 and bool(_DOWN.search(words)) and not _UP.search(words)


def _says_only_loss(row: Row) -> bool:
    """A row such as "Net loss" whose figures have no brackets."""
    first = row.facts[0]
    wording = first.label.lower()
    if not (_DOWN.search(wording) or _UP.search(wording)) and first.path:
        wording = first.path[-1].lower()
    return bool(_DOWN.search(wording)) and not _UP.search(wording) and all(fact.value >= 0 for fact in row.facts)


def _prints_charge_negative(tax: Row, rows: Sequence[Row]) -> bool:
    pretax = next((row for row in reversed(rows[: tax.index]) if "pretax_income" in row.ranks), None)
    if pretax and (added := _is_added(pretax, tax, rows[tax.index + 1 :][:3])) is not None:
        # Where a loss is printed without brackets, a charge is added to it.
        return added != _says_only_loss(pretax)
    label = tax.facts[0].label.lower()
    outside = _BRACKETED.sub("", label)
    if _BENEFIT.search(outside) and not _CHARGE.search(outside):
        return bool(_CHARGE.search(label)) or all(fact.value >= 0 for fact in tax.facts)
    return not _BENEFIT.search(label) and all(fact.value <= 0 for fact in tax.facts)


def _is_added(above: Row, taken: Row, below: Sequence[Row]) -> bool | None:
    """Whether a row below is the one above plus what is printed as taken, or less it. None where it is neither."""
    before, slack = above.values, 2 * taken.facts[0].last_digit
    for row in below:
        after = row.values
        for key, charge in taken.values.items():
            if key in before and key in after and abs(charge) > slack:
                for sign in (1, -1):
                    if abs(before[key] + sign * charge - after[key]) <= slack:
                        return sign == 1
    return None
