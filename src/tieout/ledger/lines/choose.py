"""The one row of a table that is each standard line. Labels propose; the order and arithmetic of the rows decide."""

import re
from collections.abc import Sequence

from tieout.ledger.lines.catalog import Line
from tieout.ledger.lines.rows import Row

Chosen = dict[str, Row]
_OVERHEADS = ("selling_general_administrative", "general_administrative", "research_development")
_REVENUE = re.compile(r"\brevenue\b|\bsale$")
_COST = re.compile(r"\b(cost|expense)\b")
_ALL_CASH = re.compile(r"(total )?cash (cash )?equivalent( restricted cash\b|$)")
WITH_MINORITIES = {"net_income": "net_income_total", "equity": "total_equity"}
_CONTINUING = {
    "operating_cash_flow": "operating_cash_flow_continuing",
    "eps_basic": "eps_basic_continuing",
    "eps_diluted": "eps_diluted_continuing",
}


def choose_rows(rows: Sequence[Row], lines: Sequence[Line]) -> Chosen:
    named = [row for row in rows if row.ranks]
    chosen = {line.name: row for line in lines if (row := best_row(named, line.name))}
    _settle_net_income(chosen, rows)
    _settle_gross_profit(chosen, rows)
    _settle_bank_revenue(chosen)
    _settle_bank_cash(chosen, rows)
    _settle_equity(chosen, rows)
    _settle_costs(chosen, rows)
    _settle_property(chosen, rows)
    _settle_loans(chosen, rows)
    _settle_minorities(chosen)
    _settle_continuing(chosen, rows)
    return chosen


def sole_revenue(rows: Sequence[Row]) -> Row | None:
    """An income statement's first row, where it is some kind of revenue and only costs follow it."""
    revenues = [row for row in rows if _REVENUE.search(row.label) and not _COST.search(row.label)]
    if len(rows) < 2 or revenues != [rows[0]] or "interest" in rows[0].label:
        return None
    return rows[0] if _COST.search(" ".join((*rows[1].headings, rows[1].label))) else None


def best_row(rows: Sequence[Row], name: str) -> Row | None:
    """Rows that fit equally well but differ are parts of the line, so none of them is the line."""
    fitting = [row for row in rows if name in row.ranks]
    if not fitting:
        return None
    rank = min(row.ranks[name] for row in fitting)
    first, *others = (row for row in fitting if row.ranks[name] == rank)
    same = all(abs(row.values.get(key, value)) == abs(value) for row in others for key, value in first.values.items())
    return first if same else None


def _settle_net_income(chosen: Chosen, rows: Sequence[Row]) -> None:
    """A plain "net income" above the minority's share includes that share."""
    candidates = [row for row in rows if "net_income" in row.ranks]
    if not candidates:
        if common := chosen.pop("net_income_common", None):
            chosen["net_income"] = common
        return
    first = candidates[0]
    minority = next((row for row in rows[first.index + 1 :][:4] if "noncontrolling" in row.label), None)
    if minority is None or "attributable" in first.label or "comprehensive" in minority.label:
        return
    chosen.setdefault("net_income_total", first)
    if chosen.get("net_income", first) is first:
        chosen.pop("net_income", None)
        unnamed = _row_of_difference(rows[minority.index + 1 :][:1], first, minority)
        if parents := next(iter(candidates[1:]), unnamed) or chosen.get("net_income_common"):
            chosen["net_income"] = parents
            if chosen.get("net_income_common") is parents:
                del chosen["net_income_common"]


def _settle_gross_profit(chosen: Chosen, rows: Sequence[Row]) -> None:
    """The two rows that gross profit is the difference of are revenue and its cost, whatever they are called."""
    gross = chosen.get("gross_profit")
    if gross is None or gross.index < 2:
        return
    cost = chosen.get("cost_of_revenue", rows[gross.index - 1])
    revenue = chosen.get("revenue", rows[max(0, cost.index - 1)])
    if any(cost.values.values()) and _row_of_difference([gross], revenue, cost):
        chosen |= {"revenue": revenue, "cost_of_revenue": cost}


def _settle_bank_revenue(chosen: Chosen) -> None:
    """A lender's revenue has its net interest and its other income in it. A smaller row is only its fees."""
    revenue, *parts = (chosen.get(name) for name in ("revenue", "net_interest_income", "noninterest_income"))
    if revenue and parts[0]:
        least = {key: sum(part.values.get(key, 0) for part in parts if part) for key in revenue.values}
        if all(value + 2 * revenue.facts[0].last_digit < least[key] for key, value in revenue.values.items()):
            del chosen["revenue"]


def _settle_bank_cash(chosen: Chosen, rows: Sequence[Row]) -> None:
    """What is due from banks is only the first part of a lender's cash, where a total with its equivalents follows."""
    first = chosen.get("cash")
    if first is None or "due from" not in first.label:
        return
    for row in rows[first.index + 1 :][:5]:
        if _ALL_CASH.match(row.label) and all(row.values.get(key, 0) >= part for key, part in first.values.items()):
            chosen["cash"] = row
            return


def _settle_equity(chosen: Chosen, rows: Sequence[Row]) -> None:
    """The total just below the noncontrolling interests includes them, whatever it is called."""
    totals = [row for row in rows if "equity" in row.ranks]
    if totals and "equity" not in chosen:
        # Of two totals with one name, the first is a subtotal before treasury stock.
        chosen["equity"] = totals[-1]
    minority = chosen.get("noncontrolling_interest")
    if minority is None:
        return
    total = next((row for row in rows[minority.index + 1 :][:2] if "equity" in row.ranks), None)
    if total is None:
        return
    chosen["total_equity"] = total
    chosen.pop("equity", None)
    above = [row for row in rows[: minority.index] if "equity" in row.ranks and "net asset" not in row.label]
    if parents := best_row(above, "equity") or _row_of_difference(rows[: minority.index][-1:], total, minority):
        chosen["equity"] = parents


def _settle_costs(chosen: Chosen, rows: Sequence[Row]) -> None:
    """Tell totals with the cost of revenue from those without, and find a gross profit that has no label."""
    costs = [row for row in rows if "cost_of_revenue" in row.ranks]
    total = chosen.get("total_costs")
    if total and any(name in chosen and chosen[name].index > total.index for name in _OVERHEADS):
        del chosen["total_costs"]
        if costs and costs[0].index < total.index:
            chosen["cost_of_revenue"] = total
    revenue, expenses = chosen.get("revenue"), chosen.get("operating_expenses")
    if revenue and expenses and costs and _row_of_difference(rows[expenses.index + 1 :][:2], revenue, expenses):
        chosen.setdefault("total_costs", chosen.pop("operating_expenses"))
    cost = chosen.get("cost_of_revenue")
    if revenue and cost and "gross_profit" not in chosen:
        unnamed = [row for row in rows[cost.index + 1 :][:1] if re.fullmatch(r"(total.*)?", row.label)]
        if gross := _row_of_difference(unnamed, revenue, cost):
            chosen["gross_profit"] = gross


def _settle_property(chosen: Chosen, rows: Sequence[Row]) -> None:
    """Property with its depreciation on the next row is gross: the net figure is the row after that, if any."""
    gross = chosen.get("ppe")
    below = rows[gross.index + 1 :][:2] if gross else []
    if gross and below and re.match(r"(accumulated|allowance for) (depreciation|amortization)", below[0].label):
        del chosen["ppe"]
        if net := _row_of_difference(below[1:], gross, below[0]):
            chosen["ppe"] = net


def _settle_loans(chosen: Chosen, rows: Sequence[Row]) -> None:
    """A lender's allowance stands between its loans and the same loans net of it, whatever the two are called."""
    found = [
        {"gross_loans": gross, "loan_allowance": allowance, "net_loans": net}
        for gross, allowance, net in zip(rows, rows[1:], rows[2:], strict=False)
        if allowance.label.startswith("allowance") and not allowance.part and "loan" in f"{gross.label} {net.label}"
        if _row_of_difference([net], gross, allowance)
    ]
    if len(found) == 1 and "total_assets" in chosen:
        chosen |= found[0]


def _settle_minorities(chosen: Chosen) -> None:
    """A figure that is known to hold the minorities' share is not the owners' own."""
    for own, whole in WITH_MINORITIES.items():
        if own in chosen and all("with_minorities" in fact.basis for fact in chosen[own].facts):
            chosen.setdefault(whole, chosen.pop(own))


def _settle_continuing(chosen: Chosen, rows: Sequence[Row]) -> None:
    """One row is not both. It stands for a missing total of cash flow, or of earnings if none were discontinued."""
    has_discontinued = any("discontinued" in row.label and any(row.values.values()) for row in rows)
    for whole, continuing in _CONTINUING.items():
        if continuing in chosen and chosen.get(whole, chosen[continuing]) is chosen[continuing]:
            chosen.pop(whole, None)
            if whole == "operating_cash_flow" or not has_discontinued:
                chosen[whole] = chosen.pop(continuing)


def _row_of_difference(rows: Sequence[Row], whole: Row, part: Row) -> Row | None:
    """The row that is `whole` less `part`, to within rounding, in every column that the three share."""
    wholes, parts = whole.values, part.values
    for row in rows:
        gaps = [
            abs(wholes[key] - abs(parts[key]) - value)
            for key, value in row.values.items()
            if key in wholes and key in parts
        ]
        if gaps and max(gaps) <= 2 * row.facts[0].last_digit:
            return row
    return None
