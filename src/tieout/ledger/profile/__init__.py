"""Whose document it is, of what kind, for which period and in what currency."""

from tieout.core.document import Document
from tieout.core.ledger import Profile
from tieout.ledger.profile.company import aliases_of, company_of, ticker_of
from tieout.ledger.profile.currency import reporting_currency
from tieout.ledger.profile.dates import calendar_of, filing_date, period_end_of
from tieout.ledger.profile.source import Source, form_of

__all__ = ["profile_of"]


def profile_of(document: Document) -> Profile:
    """From the XBRL cover where there is one, else from the text. What does not show stays None."""
    source = Source.of(document)
    form = form_of(source)
    company = company_of(source, form)
    period_end = period_end_of(source, form)
    return Profile(
        company=company,
        aliases=aliases_of(source, company) if company else (),
        ticker=ticker_of(source) if company else None,
        form=form,
        period_end=period_end,
        filed=filing_date(source, form, period_end),
        calendar=calendar_of(source, form, period_end),
        currency=reporting_currency(source),
    )
