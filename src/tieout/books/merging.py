"""Rows and sentences that measure the same thing, as one item."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tieout.books.item import Item, agree
from tieout.books.joining import TELLING_DIGITS, JoinedRow
from tieout.books.sources import Sources
from tieout.books.wording import Words, plain, timeless
from tieout.core.ledger import Fact

MOST_RIVALS = 8  # items of one name and period that a row is compared with
_SAYS_NOTHING = plain("total consolidated company gaap reported")


@dataclass(slots=True, eq=False)
class _Draft:
    row: Item | None = None  # the one that it began as
    facts: list[Fact] = field(default_factory=list)
    turned: set[str] = field(default_factory=set)  # the ids of those that are printed with the other sign
    known: dict[object, Fact] = field(default_factory=dict)  # by document and period

    def add(self, facts: Sequence[Fact], sign: int) -> None:
        self.facts += facts
        if sign < 0:
            self.turned.update(fact.id for fact in facts)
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


@dataclass(slots=True)
class _Rivals:
    """The first few figures of one name, kind and period, with their items."""

    figures: list[tuple[Fact, _Draft]] = field(default_factory=list)
    sizes: list[Decimal] = field(default_factory=list)

    def add(self, fact: Fact, draft: _Draft) -> None:
        if len(self.figures) < MOST_RIVALS:
            self.figures.append((fact, draft))
            self.sizes.append(fact.value.copy_abs())

    def repeated_by(self, fact: Fact) -> list[tuple[Fact, _Draft]]:
        size = fact.value.copy_abs()
        if size not in self.sizes and all(map(size.same_quantum, self.sizes)):
            return []  # none is equal to it, and none is rounded otherwise
        return [(own, draft) for own, draft in self.figures if agree(fact, own)]


def merge_rows(rows: Sequence[Item], statement_rows: Sequence[JoinedRow], sources: Sources) -> list[Item]:
    """The statements' rows are items. Any other row joins one of its name and kind whose figure it repeats."""
    drafts: list[_Draft] = []
    homes: dict[str, _Draft] = {}  # of the statements' facts
    printing: dict[object, _Rivals] = defaultdict(_Rivals)

    def with_rivals(facts: Sequence[Fact]) -> Iterator[tuple[Fact, _Rivals]]:
        """Each figure with enough digits to be known again, with the others that say the same of themselves."""
        for fact in facts:
            is_telling = len(fact.value.normalize().as_tuple().digits) >= TELLING_DIGITS
            if is_telling and fact.end and (name := _name(fact)):
                yield fact, printing[name, fact.basis, fact.form, fact.unit, sources.span_of(fact) or fact.period]

    for joined in statement_rows:
        drafts.append(draft := _Draft())
        for each, sign in joined.signs.items():
            draft.add(list(each.row.figures.values()), sign)
        for fact, rivals in with_rivals(draft.facts):
            rivals.add(fact, draft)
        homes |= {fact.id: draft for fact in draft.facts}
    for row in sorted(rows, key=lambda row: sources.trust(row.facts[0])):
        if not (facts := [fact for fact in row.facts if fact.id not in homes]):
            continue
        found = [(fact, fact, homes[fact.id]) for fact in row.facts if fact.id in homes][:1]
        figures = list(with_rivals(facts))
        found += [(fact, own, draft) for fact, rivals in figures for own, draft in rivals.repeated_by(fact)]
        admitting = {draft for draft in {draft for _, _, draft in found} if draft.admits(facts)}
        if twin := next((each for each in found if each[2] in admitting), None):
            fact, own, draft = twin
            draft.add(facts, draft.sign_for(fact, own))
        else:
            drafts.append(draft := _Draft(row=row if len(facts) == len(row.facts) else None))
            draft.add(facts, 1)
        for fact, rivals in figures:
            rivals.add(fact, draft)
    return [draft.item(sources) for draft in drafts]


def _name(fact: Fact) -> Words:
    words = plain(" ".join(filter(None, (timeless(fact), fact.qualifier, *(owner.name for owner in fact.owner)))))
    return words if words.isdisjoint(_SAYS_NOTHING) else words - _SAYS_NOTHING
