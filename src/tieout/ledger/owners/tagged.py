"""The owners that a tagged filing states, under the names that it prints for them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache

from tieout.core.document import Axes
from tieout.core.fact import Owner
from tieout.core.ledger import Ledger
from tieout.ledger.owners.axes import Member, members_of
from tieout.ledger.owners.names import key_of, likeness, name_in, name_of_member
from tieout.ledger.owners.outline import Outline, Role
from tieout.ledger.owners.parts import Owners

PURITY = 0.75  # of the tagged series under a caption, the share that must have the member which it names
ALIKE = 0.5

Tagged = Mapping[int, Sequence[Member]]  # the members of each series that has tags


def tagged_owners(ledger: Ledger, outline: Outline) -> dict[str, Owners]:
    """By id, the owners of the tagged facts, and of the untagged cells that go with them."""
    members = {
        at: members_of(fact.axes) for at, each in enumerate(outline.series) for fact in each.facts if fact.concept
    }
    printed, company = _printed_owners(outline, members), key_of(ledger.profile.company or "")

    @cache
    def owners_of(axes: Axes) -> Owners:
        named = (printed.get(each) or Owner(each.kind, name_of_member(each.name)) for each in members_of(axes))
        # In a combined report, the filer's own consolidated figures may carry its name.
        return tuple(dict.fromkeys(each for each in named if each.kind != "entity" or key_of(each.name) != company))

    owners = {fact.id: owners_of(fact.axes) for fact in ledger.facts if fact.concept}
    return dict(_of_untagged(outline, owners)) | owners if owners else {}


def _of_untagged(outline: Outline, owners: Mapping[str, Owners]) -> Iterator[tuple[str, Owners]]:
    """A cell has the owners of a tagged one in its series, or of a tagged series whose figures its own repeats."""
    told = [next((owners[fact.id] for fact in series.facts if fact.concept), None) for series in outline.series]
    by_figure: defaultdict[Hashable, set[Owners]] = defaultdict(set)
    for own, figures in zip(told, outline.figures, strict=True):
        if own is not None:
            for figure in figures:
                by_figure[figure].add(own)
    for series, own, figures in zip(outline.series, told, outline.figures, strict=True):
        if own is None and len(figures) > 1:
            agreed = set.intersection(*(by_figure[figure] for figure in figures))
            own = agreed.pop() if len(agreed) == 1 else None
        if own is not None:
            yield from ((fact.id, own) for fact in series.facts if not fact.concept)


def naming_captions(outline: Outline, tagged: Tagged) -> dict[tuple[int, Member], int]:
    """For a series and one of its members, the caption that names the member, if one does.

    That is the one most like it in words. Failing that, it is the one in the table that covers just its series.
    """
    over = {number: outline.within(outline.series[number]) for number in tagged}
    sizes: Counter[int] = Counter()
    shares: Counter[tuple[int, Member]] = Counter()
    extents: Counter[tuple[int, Member]] = Counter()
    tables = Counter(outline.series[number].table for number in tagged)
    for number, members in tagged.items():
        sizes.update(over[number])
        for member in members:
            extents[outline.series[number].table, member] += 1
            for caption in over[number]:
                shares[caption, member] += 1
    found = {}
    for number, members in tagged.items():
        table = outline.series[number].table
        for member in members:
            extent = extents[table, member]
            pure = [caption for caption in over[number] if shares[caption, member] >= PURITY * sizes[caption]]
            fills_table = extent >= PURITY * tables[table]
            options = [*pure, *outline.around[table]] if fills_table else pure
            best, caption = max(
                ((likeness(member.name, outline.captions[each].text), -each) for each in options), default=(0, 0)
            )
            if best >= 0.25:
                found[number, member] = -caption
            elif pure and not (fills_table and tables[table] > sizes[max(pure, key=sizes.__getitem__)]):
                found[number, member] = max(reversed(pure), key=sizes.__getitem__)
    return found


def _printed_owners(outline: Outline, tagged: Tagged) -> dict[Member, Owner]:
    """Each member under the name that the tables most often print for it."""
    names: defaultdict[Member, Counter[str]] = defaultdict(Counter)
    for (_, member), number in naming_captions(outline, tagged).items():
        _, role, text, _ = outline.captions[number]
        alike = likeness(member.name, text)
        # A country's member is a code, and a debt's is often a mere serial number.
        is_code = member.name.startswith("country:") or (member.kind == "instrument" and role == Role.LABEL)
        if role != Role.INTRODUCTION and (alike >= ALIKE or is_code):
            names[member][name_in(text)] += 1 + int(1000 * alike**4)
    return {member: Owner(member.kind, counts.most_common(1)[0][0]) for member, counts in names.items()}
