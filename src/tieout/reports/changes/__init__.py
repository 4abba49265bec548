"""What changed between two filings of one company, with what matters most first."""

from tieout.books.companies import companies_of
from tieout.core.change import Change
from tieout.core.errors import InputError
from tieout.core.ledger import FEED_FORM, Corpus, Entry
from tieout.read.collector import collector_paused
from tieout.reports.changes.figures import figure_changes
from tieout.reports.changes.ranking import ranked
from tieout.reports.changes.text import text_changes


@collector_paused()
def compare(corpus: Corpus, old: Entry, new: Entry) -> list[Change]:
    for entry in (old, new):
        if entry.profile.form == FEED_FORM:
            raise InputError(f"{entry.name} is the SEC's feed of figures, and has no text to compare: give a filing.")
    if old.profile.company and new.profile.company and len(companies_of([old, new])) > 1:
        raise InputError(
            f"These are filings of two companies, {old.profile.company} ({old.name}) and {new.profile.company} "
            f"({new.name}): give two filings of one company."
        )
    if old.name == new.name:
        return []
    before, after = corpus.ledger(old.name), corpus.ledger(new.name)
    return ranked([*text_changes(before, after), *figure_changes(before, after)])
