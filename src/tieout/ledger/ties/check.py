"""Run every check."""

from collections.abc import Iterator, Sequence

from tieout.core.ledger import Ledger
from tieout.core.tie import Tie
from tieout.ledger.ties.accounts import Account, accounts_of
from tieout.ledger.ties.filings import filing_ties
from tieout.ledger.ties.footing import sums_of
from tieout.ledger.ties.identities import balance_sheet_ties, cash_ties
from tieout.ledger.ties.notes import note_ties
from tieout.ledger.ties.per_share import per_share_ties
from tieout.ledger.ties.prose import prose_ties
from tieout.ledger.ties.verdict import tie_of


def check_ties(ledgers: Sequence[Ledger]) -> list[Tie]:
    """Every check that was made, whether or not it holds, by document and page."""
    ties = [tie for ledger in ledgers for tie in _ties_within(ledger)]
    order = {ledger.name: position for position, ledger in enumerate(ledgers)}
    return sorted([*ties, *filing_ties(ledgers)], key=lambda tie: (order[tie.document], tie.page or 0))


def _ties_within(ledger: Ledger) -> Iterator[Tie]:
    accounts = accounts_of(ledger)
    for account in accounts:
        yield from footing_ties(account)
    yield from balance_sheet_ties(accounts)
    yield from cash_ties(accounts)
    yield from per_share_ties(accounts)
    yield from note_ties(accounts)
    yield from prose_ties(ledger, accounts)


def footing_ties(account: Account) -> Iterator[Tie]:
    for found in sums_of(account.facts):
        is_down = found.direction == "down"
        parts = "row" if is_down else "column"
        source = f"its {len(found.parts)} {parts}s come to" if len(found.parts) > 1 else f"its only {parts} shows"
        yield tie_of("footing" if is_down else "cross_footing", found.total, found.parts, source)
