"""Rows and sentences that measure the same thing, as one item."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tieout.books.item import Item, agree
from tieout.books.joining import TELLING_DIGITS, JoinedRow
from tieout.books.sources import Sources
from tieout.books.wording import Words, plain, timeless
from tieout.core.fact import Owner
from tieout.core.ledger import Fact

MOST_RIVALS = 8  # items of one name and period that a row is compared with
_SAYS_NOTHING = plain("total consolidated company gaap reported")


@dataclass(eq=False)
class _Draft:
    row: Item | None = None  # the one that it began as
    facts: list[Fact] = field(default_factory=list)
    turned: set[str] = field(default_factory=set)  # the ids of those that are printed with the other sign
    known: dict[object, Fact] = field(default_factory=dict)  # by document and period

    def add(self, facts: Sequence[Fact], sign: int) -> None:
        self.facts += facts
        self.turned.update(fact.id for fact in facts if sign < 0)
        for fact in facts:
            self.known.setdefault((fact.document, fact.start, fact.end), fact)

    def sign_for(self, fact: Fact, own: Fact) -> int:
        """That which turns another row to this item's sign, where its `fact` is this one's `own`."""
        return -1 if (fact.value * own.value < 0) != (own.id in self.turned) else 1

    def item(self, sources: Sources) -> Item:
        is_unchanged = self.row is not None and len(self.row.facts) == len(self.facts)
        return self.row if self.row and is_unchanged else Item(self.facts, sources, turned=self.turned)

    def admits(self, facts: Sequence[Fact]) -> bool:
        """One document cannot print two figures for an item and a period."""
        return all(agree(fact, self.known.get((fact.document, fact.start, fact.end), fact)) for fact in facts)


def merge_rows(rows: Sequence[Item], statement_rows: Sequence[JoinedRow], sources: Sources) -> list[Item]:
    """The statements' rows are items. Any other row joins one of its name and kind whose figure it repeats."""
    drafts: list[_Draft] = []
    homes: dict[str, _Draft] = {}  # of the statements' facts
    printing: dict[object, list[tuple[Fact, _Draft]]] = defaultdict(list)

    def enter(draft: _Draft, facts: Sequence[Fact], sign: int) -> None:
        draft.add(facts, sign)
        for fact, key in _keyed(facts, sources):
            if len(printing[key]) < MOST_RIVALS:
                printing[key].append((fact, draft))

    for joined in statement_rows:
        drafts.append(draft := _Draft())
        for each, sign in joined.signs.items():
            enter(draft, list(each.row.figures.values()), sign)
        homes |= {fact.id: draft for fact in draft.facts}
    for row in sorted(rows, key=lambda row: sources.trust(row.facts[0])):
        if not (facts := [fact for fact in row.facts if fact.id not in homes]):
            continue
        found = [(fact, fact, homes[fact.id]) for fact in row.facts if fact.id in homes][:1]
        found += [(f, own, draft) for f, key in _keyed(facts, sources) for own, draft in printing[key] if agree(f, own)]
        if twin := next(((fact, own, draft) for fact, own, draft in found if draft.admits(facts)), None):
            enter(twin[2], facts, twin[2].sign_for(*twin[:2]))
        else:
            drafts.append(draft := _Draft(row=row if len(facts) == len(row.facts) else None))
            enter(draft, facts, 1)
    return [draft.item(sources) for draft in drafts]


def _keyed(facts: Sequence[Fact], sources: Sources) -> Iterator[tuple[Fact, object]]:
    """Each figure with enough digits to be known again, and all that says what it is."""
    for fact in facts:
        is_telling = len(fact.value.normalize().as_tuple().digits) >= TELLING_DIGITS
        if is_telling and (period := fact.period) and (name := _name(timeless(fact), fact.qualifier, fact.owner)):
            yield fact, (name, fact.basis, fact.form, fact.unit, sources.calendar.span(period) or period)


@lru_cache(maxsize=4096)
def _name(label: str, qualifier: str, owners: tuple[Owner, ...]) -> Words:
    return plain(" ".join((label, qualifier, *(owner.name for owner in owners)))) - _SAYS_NOTHING
