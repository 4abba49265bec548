"""The company that a report is to be about."""

import difflib
from collections.abc import Sequence

from tieout.books.companies import Company
from tieout.core.errors import InputError
from tieout.core.inputs import checked_question
from tieout.core.ledger import Entry
from tieout.language.companies import Directory

MOST_LISTED = 6


def one_company(name: str | None, entries: Sequence[Entry]) -> Company:
    """The one that is named, or else the only one."""
    directory = Directory(entries)
    if name is not None or not entries:
        return company_named(" ".join(checked_question(name or "").split()), directory)
    first, *others = directory.companies
    if others:
        listed = "; ".join(each.title for each in directory.companies[:MOST_LISTED])
        raise InputError(f"The documents are of {len(others) + 1} companies ({listed}): name the one that you mean.")
    return first


def company_named(name: str, directory: Directory) -> Company:
    """By its name or ticker, or the name of one of its documents."""
    if not directory.companies:
        raise InputError("The library is empty: add a filing with `tieout add FILE`.")
    match directory.called(name):
        case (company,):
            return company
        case (_, _, *_) as several:
            names = "; ".join(f"{each.title} in {each.entries[0].name}" for each in several)
            raise InputError(f"{name} fits more than one company ({names}): name one, or one of its documents.")
    known = {
        spelling.lower(): company
        for company in directory.companies
        for entry in company.entries
        for spelling in filter(None, (entry.name, entry.profile.ticker, entry.profile.company))
    }
    alike = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
    remedy = f"did you mean {known[alike[0]].name or alike[0]}?" if alike else "`tieout list` shows those that it has."
    raise InputError(f"The library has no company named {name}: {remedy}")
