"""One filing's statements against the comparative figures in the next."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.core.ledger import Fact, Ledger
from tieout.core.tie import Tie
from tieout.ledger.identity import identities
from tieout.ledger.lines.labels import plain
from tieout.ledger.ties.accounts import accounts_of, unique
from tieout.ledger.ties.verdict import on_page, restated_tie


def filing_ties(ledgers: Sequence[Ledger]) -> Iterator[Tie]:
    """A break here is a restatement or a reclassification, if it is not a mistake."""
    latest: dict[object, Fact] = {}
    ledgers = sorted(ledgers, key=_order)
    for ledger, company in zip(ledgers, identities([ledger.profile for ledger in ledgers]), strict=True):
        figures = _figures(ledger)
        for name, fact in figures.items():
            if earlier := latest.get((company, name)):
                yield restated_tie("filings", fact, earlier, f"{earlier.document}{on_page(earlier)} showed")
        latest |= {(company, name): fact for name, fact in figures.items()}


def _order(ledger: Ledger) -> tuple[date, bool, date]:
    profile = ledger.profile
    return profile.period_end or date.min, (profile.form or "").endswith("/A"), profile.filed or date.min


def _figures(ledger: Ledger) -> dict[object, Fact]:
    """A condensed statement puts more under "Other", so that only standard lines compare between kinds of filing."""
    form = (ledger.profile.form or "").removesuffix("/A")
    figures: dict[object, Fact] = {}
    for account in accounts_of(ledger):
        if account.is_group_statement and account.table.statement != "equity":
            named = unique((fact for fact in account.facts if fact.end and fact.label), lambda fact: _name(fact, form))
            figures = {(account.table.statement, name): fact for name, fact in named.items()} | figures
    return figures


def _name(fact: Fact, form: str) -> object:
    what = (fact.line,) if fact.line else (form, tuple(map(plain, fact.path)), plain(fact.label))
    return what, fact.qualifier, fact.period, fact.unit
