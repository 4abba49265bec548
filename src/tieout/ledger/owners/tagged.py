"""Where a tagged filing prints the names of its members."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from tieout.core.fact import Owner
from tieout.ledger.owners.axes import Member
from tieout.ledger.owners.names import likeness, name_in, name_of_member
from tieout.ledger.owners.outline import Outline, Role

PURITY = 0.75  # of the tagged series under a caption, the share that must have the member which it names
ALIKE = 0.5

Tagged = Mapping[int, Sequence[Member]]  # the members of each series that has tags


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


def printed_owners(outline: Outline, tagged: Tagged) -> dict[Member, Owner]:
    """Each member under the name that the tables most often print for it."""
    names: defaultdict[Member, Counter[str]] = defaultdict(Counter)
    for (_, member), number in naming_captions(outline, tagged).items():
        _, role, text, _ = outline.captions[number]
        alike = likeness(member.name, text)
        # A debt's member is often a mere serial number.
        if role != Role.INTRODUCTION and (alike >= ALIKE or (member.kind == "instrument" and role == Role.LABEL)):
            names[member][name_in(text)] += 1 + int(1000 * alike**4)
    return {member: Owner(member.kind, counts.most_common(1)[0][0]) for member, counts in names.items()}


def owner_of(member: Member, printed: Mapping[Member, Owner]) -> Owner:
    return printed.get(member) or Owner(member.kind, name_of_member(member.name))
