"""A figure without some items: which way each moves it, and whether it ever had them."""

import re
from collections.abc import Sequence
from math import prod
from typing import Literal

from tieout.language.query import Query
from tieout.ledger.lines import LINES, Line
from tieout.resolve.catalog import spellings
from tieout.resolve.figures.figure import Figure, composed
from tieout.resolve.figures.layout import beside, printings, share_a_table

A_CHARGE = 0.5  # the chance that an item is one, where nothing says either way
SETS_ASIDE = re.compile(r"\b(?:excl\w*|ex|before|without|other than|aside|not (?:count|includ)ing)\b", re.I)
_DIRECTION = re.compile(
    r"\b(?:(?P<gain>gain|benefit|credit|income|profit|proceeds|recover(?:y|ies)|reversal|rebate|refund|grant|receipt)s?"
    r"|loss(?:es)?|(?:charge|cost|expense|impairment|payment|provision|write-?(?:down|off)|restructuring|severance)s?)\b",
    re.IGNORECASE,
)
_TWO_WAYS = re.compile(r"(\w+)\W*\((\w+)\)|\((\w+)\)\W*(\w+)")
_HEAD_ENDS = re.compile(r" (?:on|from|of|for|related) ", re.IGNORECASE)
_A_PROFIT = re.compile(r"income(?! tax)|earnings|profit|loss|ebit|result|cash flow|\bffo\b", re.IGNORECASE)
_A_COST = re.compile(r"expense|cost|charge|provision|spend", re.IGNORECASE)
_A_SUBTOTAL = re.compile(r"total|net |$", re.IGNORECASE)
_BELOW_OPERATIONS = ("interest_expense", "interest_income", "income_tax", "equity_method_income")
_AFTER_TAX = ("net_income", "net_income_total", "net_income_common", "income_continuing")


def excluding(operands: Sequence[Figure], nodes: Sequence[Query], title: str) -> Figure:
    base, *items = operands
    adds = [
        _adds_to(base, item, node.words() or item.measure.title) for item, node in zip(items, nodes[1:], strict=True)
    ]
    template = "".join(_taken_out(item, each) for item, each in zip(items, adds, strict=True))
    figure = composed("excl", f"({{}}{template})", title, [base.unsigned(), *items]).scaled(
        A_CHARGE ** adds.count(None)
    )
    is_after_tax = base.line and base.line.name in _AFTER_TAX
    return figure.noting("What is left out is taken as printed, with no change in tax.") if is_after_tax else figure


def never_had(base: Figure, item: Figure) -> bool:
    """Whether a statement prints the item apart: as a line below a profit, or beside a line that is no subtotal."""
    books, line = base.books, base.line
    if books is None or line is None:
        return False
    cells = [each for each in printings(base) if books.tables[each.source].statement == line.statement]
    pairs = [(own, other) for own in cells for other in printings(item) if own.source == other.source]
    if line.sign == "worded":
        is_a_line = item.line is not None and item.line.name in _BELOW_OPERATIONS
        return is_a_line and any(other.position > own.position for own, other in pairs)
    is_of_its_kind = item.line is not None if line.balance else _is_a_cost(line) and not _is_a_gain(item.measure.title)
    return is_of_its_kind and any(
        own.path == other.path
        and not _A_SUBTOTAL.match(own.label)
        and not spellings(other.label).keys() <= spellings(own.label).keys()
        for own, other in pairs
    )


def is_printed_without(figure: Figure, words: str) -> bool:
    """Whether its own words say that it leaves out what some words name."""
    said = " ".join(text for fact in figure.facts for text in (*fact.path, fact.label, fact.qualifier))
    cue, wanted = SETS_ASIDE.search(said), spellings(words).keys()
    return cue is not None and 2 * len(wanted & spellings(said[cue.end() :]).keys()) > len(wanted)


def as_it_stands(operands: Sequence[Figure]) -> Figure:
    """The first operand, which never had the others."""
    base, *items = operands
    note = f"The statement prints {' and '.join(each.measure.title for each in items)} apart from it."
    return base.noting(note).scaled(prod(each.probability for each in items))


def moves_the_top_alone(rate: Figure) -> bool:
    """An item that is no tax would move the income that is taxed, and the tax by an unknown amount."""
    top, *items = rate.operands[0].operands or rate.operands[:1]
    if not (top.line and top.line.sign == "tax"):
        return True
    return all("tax" in " ".join((*fact.section[-2:], fact.label)).lower() for each in items for fact in each.facts)


def _taken_out(item: Figure, adds: bool | None) -> str:
    """It keeps its sign, as that may be another in other periods."""
    if not (item.quantity and item.quantity.value):
        return " - abs({})" if adds else " + abs({})"
    return " - {}" if bool(adds) == (item.quantity.value > 0) else " + {}"


def _adds_to(base: Figure, item: Figure, words: str) -> bool | None:
    """Whether the item makes the base greater. A statement's own signs come before any words."""
    kind, is_positive = _kind(base), item.quantity is not None and item.quantity.value > 0
    is_a_step = base.unit == "percent" and share_a_table([base, item])  # of a rate's own reconciliation
    if is_a_step or base.is_balance:
        return is_positive or not (is_a_step or (base.line and base.line.sign == "worded"))
    signs = (
        _gain_in_statement(base, item, kind == "cash"),
        _is_a_gain(words),
        _gain_by_label(item.measure.title, is_positive),
        False if _is_a_cost(item.line) else _is_a_gain(item.measure.title),
    )
    is_a_gain = next((each for each in signs if each is not None), None)
    if kind == "other":
        return "loss" not in words.lower()
    return not is_a_gain if kind == "cost" else is_a_gain


def _kind(base: Figure) -> Literal["profit", "cash", "cost", "other"]:
    if base.operands:
        first = _kind(base.operands[0])
        return "profit" if first == "other" and _kind(base.operands[-1]) == "cost" else first
    if base.facts and base.facts[0].line in ("operating_cash_flow", "operating_cash_flow_continuing"):
        return "cash"
    if line := base.line:
        is_a_cost = _is_a_cost(line) or line.name in ("income_tax", "effective_tax_rate")
        return "profit" if line.sign == "worded" else "cost" if is_a_cost else "other"
    label = base.measure.title.partition(" (")[0]
    return "profit" if _A_PROFIT.search(label) else "cost" if _A_COST.search(label) else "other"


def _gain_in_statement(base: Figure, item: Figure, on_cash: bool) -> bool | None:
    """By its sign among operating cash flows, or in an income statement that prints its costs as negative."""
    if item.books is None or item.books is not base.books or not (item.quantity and item.quantity.value):
        return None
    size, period = abs(item.quantity.value), item.facts[0].period
    for source in dict.fromkeys(each.source for each in (*printings(item), *printings(base))):
        statement, cells = item.books.tables[source].statement, beside(source, item.books)
        own = [each for each in printings(item) if each.source == source]
        alike = own or [each for each in cells if abs(each.value) == size and each.period == period]
        if len({each.value for each in alike}) != 1:
            continue
        cell = alike[0]
        costs = [each.value for each in cells if each.value and _is_a_cost(LINES.get(each.line or ""))]
        if statement == "income" and max(costs, default=0) < 0:
            return cell.value > 0
        if statement == "cash_flow" and "operating" in " ".join(cell.path).lower():
            return (cell.value > 0) == on_cash  # a charge is added back there
    return None


def _gain_by_label(label: str, is_positive: bool) -> bool | None:
    """In a label such as "gains (losses)", the plain word says what a positive figure is."""
    both = _TWO_WAYS.search(label)
    plain, bracketed = (_is_a_gain(both[1] or both[4]), _is_a_gain(both[2] or both[3])) if both else (None, None)
    return plain == is_positive if {plain, bracketed} == {True, False} else None


def _is_a_cost(line: Line | None) -> bool:
    return line is not None and line.sign == "positive" and line.unit == "money" and line.name != "interest_income"


def _is_a_gain(words: str) -> bool | None:
    """By the last word that says either way, before any that say what it arose from."""
    said = list(_DIRECTION.finditer(_HEAD_ENDS.split(words)[0]))
    return said[-1]["gain"] is not None if said else None
