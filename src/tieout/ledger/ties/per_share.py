"""Earnings per share against earnings over shares."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.tie import Tie
from tieout.ledger.ties.accounts import Account, unique
from tieout.ledger.ties.verdict import weighed

_EARNINGS = ("net_income_common", "net_income")
_SHARES = {"eps_basic": "shares_basic", "eps_diluted": "shares_diluted"}
PLACES_KEPT = 4  # of the quotient, beyond those that are printed


def per_share_ties(accounts: Sequence[Account]) -> Iterator[Tie]:
    """Many companies adjust the earnings first, so the quotient is checked only where it works for another period."""
    for account in accounts:
        if account.table.statement == "income":
            lines = unique(account.facts, lambda fact: (fact.line, fact.position[1]))
            for eps_line, shares_line in _SHARES.items():
                ties = []
                for (line, column), eps in lines.items():
                    earnings = next((lines[name, column] for name in _EARNINGS if (name, column) in lines), None)
                    shares = lines.get((shares_line, column))
                    if line == eps_line and earnings and shares and shares.value > shares.last_digit:
                        ties.append(_quotient(eps, earnings, shares))
                if len(ties) > 1 and sum(tie.status == "break" for tie in ties) <= 1:
                    yield from ties


def _quotient(eps: Fact, earnings: Fact, shares: Fact) -> Tie:
    quotient = earnings.value / shares.value
    widest = (abs(earnings.value) + earnings.last_digit / 2) / (shares.value - shares.last_digit / 2)
    places = PLACES_KEPT - eps.last_digit.adjusted()
    slack = eps.last_digit + widest - abs(quotient)  # a whole digit, as it is often the sum of two rounded parts
    expected, slack = (Decimal(f"{number:.{max(places, 0)}f}") for number in (quotient, slack))
    return weighed("per_share", eps, expected, slack, (earnings, shares), "earnings over shares come to")
