"""What a new filing changes in the figures that a library already had."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.books.companies import companies_of
from tieout.books.item import Item
from tieout.books.sources import Sources
from tieout.core.ledger import Added, Entry, Ledger
from tieout.ledger.company_keys import leads
from tieout.ledger.lines import LINES
from tieout.ledger.ties.accounts import grouped
from tieout.store.database import Database

YEARS_REPEATED = 3  # a filing's statements go back no further


def with_restatements(outcomes: Sequence[Added], database: Database) -> list[Added]:
    """Each new document is set against those of its company that the library had before."""
    new = {each.entry.name: each.entry for each in outcomes if each.entry and each.status == "added"}
    known = database.entries_known_as({key for entry in new.values() for key in leads(entry.profile)})
    changes = {}
    for company in companies_of(known) if any(entry.name not in new for entry in known) else ():
        old = [entry for entry in company.entries if entry.name not in new]
        for entry in (entry for entry in company.entries if entry.name in new):
            if earlier := [database.ledger(each.name) for each in old if _may_repeat(entry, each)]:
                changes[entry.name] = tuple(_restated_by(database.ledger(entry.name), earlier))
    return [replace(each, restates=changes.get(each.entry.name, ())) if each.entry else each for each in outcomes]


def _may_repeat(new: Entry, old: Entry) -> bool:
    end, earlier = new.profile.period_end, old.profile.period_end
    return bool(end and earlier and 0 <= (end - earlier).days < 365 * YEARS_REPEATED)


def _restated_by(new: Ledger, earlier: Sequence[Ledger]) -> Iterator[str]:
    """A sentence for each standard line of the statements that it gives another figure, the latest period first."""
    sources = Sources([new, *earlier])
    stated = {table.id for ledger in sources.ledgers for table in ledger.tables if table.statement}
    facts = (fact for ledger in sources.ledgers for fact in ledger.facts if fact.line and fact.source in stated)
    by_line = grouped(facts, lambda fact: fact.line)
    recasts = [each for name in LINES if name in by_line for each in Item(by_line[name], sources, LINES[name]).recasts]
    for recast in sorted(recasts, key=lambda recast: -recast.span.last):
        if recast.after.document == new.name:
            yield f"For {recast.span}, {recast}."
