"""Whose document it is, of what kind, for which period and in what currency."""

from dataclasses import replace

from tieout.core.correction import Correction
from tieout.core.document import Document
from tieout.core.ledger import Profile
from tieout.ledger.company_keys import core
from tieout.ledger.profile.company import aliases_of, co_registrants_of, company_of, former_names_of, ticker_of
from tieout.ledger.profile.cover import cik_of, file_number_of, tax_number_of
from tieout.ledger.profile.currency import reporting_currency
from tieout.ledger.profile.dates import calendar_of, filing_date, period_end_of
from tieout.ledger.profile.source import Source, form_of

__all__ = ["profile_of", "renamed"]


def profile_of(document: Document) -> Profile:
    """From its correction, else from the XBRL cover, else from the text. What does not show stays None."""
    source, said = Source.of(document), document.correction
    form = said.form or form_of(source)
    period_end = said.period_end or period_end_of(source, form)
    return replace(
        renamed(_filer(source, form), said),
        form=form,
        period_end=period_end,
        filed=filing_date(source, form, period_end),
        calendar=calendar_of(source, form, period_end),
        currency=reporting_currency(source),
    )


def renamed(profile: Profile, said: Correction) -> Profile:
    """With the company, ticker and aliases that were set.

    Under a name that has nothing in common with the one that was read, the ticker and numbers were another's too.
    """
    profile = replace(profile, cik=profile.cik or said.cik)
    old, new = core(profile.company or ""), core(said.company or "")
    if said.company and old and old[:1] != new[:1]:
        unknown = replace(profile, ticker=None, cik=None, tax_number=None, file_number=None)
        profile = replace(unknown, aliases=(), former_names=(), subsidiaries=())
    elif said.company and old != new:
        profile = replace(profile, aliases=())
    return replace(
        profile,
        company=said.company or profile.company,
        ticker=said.ticker or profile.ticker,
        aliases=tuple(dict.fromkeys((*profile.aliases, *said.aliases))),
        correction=said,
    )


def _filer(source: Source, form: str | None) -> Profile:
    if not (company := company_of(source, form)):
        return Profile(cik=cik_of(source))
    former_names = former_names_of(source, company)
    return Profile(
        company=company,
        aliases=tuple(dict.fromkeys((*aliases_of(source, company), *former_names))),
        ticker=ticker_of(source, company),
        former_names=former_names,
        subsidiaries=co_registrants_of(source, company),
        tax_number=tax_number_of(source) if form else None,
        file_number=file_number_of(source) if form else None,
        cik=cik_of(source),
    )
