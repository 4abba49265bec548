"""What a new filing changes in the figures that a library already had."""

from collections.abc import Iterator, Sequence

from tieout.books.item import Item
from tieout.books.sources import Sources
from tieout.core.ledger import Entry, Ledger
from tieout.ledger.lines import LINES
from tieout.ledger.ties.accounts import grouped

YEARS_REPEATED = 3  # a filing's statements go back no further


def may_be_restated(new: Entry, others: Sequence[Entry]) -> list[Entry]:
    """Those of a company's documents whose periods a new one may print again."""
    end = new.profile.period_end
    dated = ((other, other.profile.period_end) for other in others)
    return [other for other, own in dated if end and own and 0 <= (end - own).days < 365 * YEARS_REPEATED]


def restated_by(new: Ledger, earlier: Sequence[Ledger]) -> Iterator[str]:
    """A sentence for each standard line of the statements that it gives another figure, the latest period first."""
    sources = Sources([new, *earlier])
    stated = {table.id for ledger in sources.ledgers for table in ledger.tables if table.statement}
    facts = (fact for ledger in sources.ledgers for fact in ledger.facts if fact.line and fact.source in stated)
    by_line = grouped(facts, lambda fact: fact.line)
    recasts = [each for name in LINES if name in by_line for each in Item(by_line[name], sources, LINES[name]).recasts]
    for recast in sorted(recasts, key=lambda recast: -recast.span.last):
        if recast.after.document == new.name:
            yield f"For {recast.span}, {recast}."
