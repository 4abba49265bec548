"""What accounting says must be equal: the two sides of a balance sheet, and cash from one date to the next."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from tieout.core.ledger import Fact
from tieout.core.tie import Tie
from tieout.ledger.ties.accounts import Account, grouped, unique
from tieout.ledger.ties.verdict import agree, on_page, tie_of

_BALANCE = re.compile(r"\b(?:beginning|start|opening|end|ending|closing|at)\b", re.I)
_PART_OF_GROUP = re.compile(r"continuing|discontinued|held for sale", re.I)
_WIDER_CASH = re.compile(r"restricted|overdraft|segregated", re.I)
_EXCHANGE = re.compile(r"exchange|currency|translation", re.I)
_NET_ASSETS = re.compile(r"(?:total )?net assets", re.I)
_EQUITY = ("total_equity", "equity")


def balance_sheet_ties(accounts: Sequence[Account]) -> Iterator[Tie]:
    for account in accounts:
        if account.table.statement == "balance_sheet":
            for column in grouped(account.facts, lambda fact: fact.position[1]).values():
                yield from _balance(column)


def _balance(column: Sequence[Fact]) -> Iterator[Tie]:
    lines = {fact.line: fact for fact in column}
    assets = lines.get("total_assets")
    equity = next((lines[name] for name in _EQUITY if name in lines), None)
    net_assets = next((fact for fact in column if _NET_ASSETS.fullmatch(fact.label)), None)
    if assets and "liabilities_and_equity" in lines:
        yield tie_of("balance_sheet", assets, [(1, lines["liabilities_and_equity"])], "liabilities and equity are")
    elif net_assets and equity and equity is not net_assets:
        yield tie_of("balance_sheet", net_assets, [(1, equity)], "equity is")
    elif assets and equity and (owed := lines.get("total_liabilities")):
        terms = [(-1 if owed.value < 0 else 1, owed), (1, equity)]
        yield tie_of("balance_sheet", assets, terms, "liabilities plus equity are")


def cash_ties(accounts: Sequence[Account]) -> Iterator[Tie]:
    sheets = [
        account for account in accounts if account.table.statement == "balance_sheet" and account.is_group_statement
    ]
    held = [fact for sheet in sheets for fact in sheet.facts]
    for account in accounts:
        if account.table.statement == "cash_flow":
            balances = [fact for fact in account.facts if _is_cash_balance(fact)]
            yield from _movements(account.facts, balances)
            if account.is_group_statement:
                yield from _against_balance_sheet(balances, held)


def _is_cash_balance(fact: Fact) -> bool:
    words = " ".join((*fact.path[-1:], fact.label))
    is_cash = "cash" in words.lower() and _BALANCE.search(fact.label) and not _PART_OF_GROUP.search(fact.label)
    return bool(is_cash) and fact.start is None and fact.end is not None


def _movements(facts: Sequence[Fact], balances: Sequence[Fact]) -> Iterator[Tie]:
    """Opening cash plus the period's change is closing cash, which is the next period's opening cash."""
    dated = unique(balances, lambda fact: (fact.position[1], fact.end))
    openings, closings = [], {}
    for change in facts:
        if change.line != "net_change_in_cash" or change.start is None:
            continue
        column = change.position[1]
        opening, closing = dated.get((column, change.start - timedelta(days=1))), dated.get((column, change.end))
        if opening and closing:
            between = [
                fact
                for fact in facts
                if fact.position[1] == column and change.position < fact.position < closing.position
            ]
            terms = [
                opening,
                change,
                *(fact for fact in between if fact is not opening and _EXCHANGE.search(fact.label)),
            ]
            yield tie_of("cash", closing, [(1, fact) for fact in terms], "opening cash plus the period's change is")
            openings.append(opening)
            closings[closing.end, closing.qualifier] = closing
    for opening in openings:
        if closing := closings.get((opening.end, opening.qualifier)):
            yield tie_of("cash", opening, [(1, closing)], "the period before closed with")


def _against_balance_sheet(balances: Sequence[Fact], held: Sequence[Fact]) -> Iterator[Tie]:
    """Cash flows may count restricted cash too, which the balance sheet need not show on a line of its own."""
    cash = unique((fact for fact in held if fact.line == "cash"), lambda fact: fact.end)
    pairs = [(balance, cash[balance.end]) for balance in balances if balance.end in cash]
    is_same_cash = any(agree(*pair) for pair in pairs)
    for balance, shown in pairs:
        if not _WIDER_CASH.search(" ".join((*balance.path[-1:], balance.label))) and (is_same_cash or len(cash) == 1):
            yield tie_of("cash", balance, [(1, shown)], f"the balance sheet{on_page(shown)} shows")
