"""The sets that tables print: one measure, for each of several things."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import Literal

from tieout.books.wording import timeless
from tieout.core.ledger import Fact, Table
from tieout.ledger.ties.footing import Sum, sums_of

MOST_MEMBERS = 45
CLEARLY_A_SUM = 1000  # in units of its last digit
Layout = Literal["rows", "blocks", "columns", "tables"]  # what tells the members apart
_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b|^(?:consolidated|worldwide|ww|group|combined)\b|^$", re.IGNORECASE)
_NO_MEMBER = re.compile(
    r"elimina|unallocated|reconcil|inter-?(?:segment|company)|^corporate(?:$|\W+(?:and|&|other|items|expenses))"
    r"|^less\b(?! than)|^balances?\b|\b(?:beginning|end) of\b",
    re.IGNORECASE,
)
_REMAINDER = re.compile(r"(?:all )?others?\b|rest of (?:the )?world|thereafter|remaining\b|after 20", re.IGNORECASE)
_AN_ACTIVITY = re.compile(r"(?:net )?cash .* (?:operating|investing|financing) activities", re.IGNORECASE)
_TOTAL_OF = re.compile(r"^(?:sub-?)?total\W+(?=\w)|\W+(?:sub-?)?total$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class PrintedSet:
    """No member is a total of others, or an elimination."""

    members: Mapping[str, Fact]
    layout: Layout
    total: Fact | None = None  # that they add up to, with any eliminations
    beside: Sequence[Fact] = ()  # the other figures of their column or row
    is_nested: bool = False  # they come from under several subtotals

    @cached_property
    def facts(self) -> list[Fact]:
        return list(self.members.values())

    @property
    def remainders(self) -> list[str]:
        """Such as "All other", which is in a breakdown but is no one thing."""
        return [name for name in self.members if _REMAINDER.match(name)]

    @property
    def subtotals(self) -> list[Fact]:
        return [fact for fact in self.facts if _TOTAL_OF.search(fact.label)]

    @cached_property
    def shared_words(self) -> list[str]:
        """What its members' cells all say, and then its total: the closest first."""
        said = [[timeless(fact), fact.qualifier, *reversed(fact.path)] for fact in self.facts]
        shared = [words for words in said[0] if all(words in each for each in said)]
        total = [self.total.label] if self.total and self.layout == "rows" else []
        return [words for words in dict.fromkeys(map(_name, (*shared, *total))) if not _TOTAL.fullmatch(words)]


def sets_in(table: Sequence[Fact], is_wanted: Callable[[Fact], bool]) -> list[PrintedSet]:
    """Among the wanted facts of one table, such as those of one date."""
    sums: Sums = {(each.direction, each.total.id): each for each in sums_of(table)}
    cells = [fact for fact in table if is_wanted(fact)]
    found = [
        *(each for column in _grouped(cells, lambda f: (f.position[1], f.qualifier)) for each in _down(column, sums)),
        *(each for row in _grouped(cells, lambda f: (f.path, f.label)) for each in _across(row, sums)),
    ]
    return list({tuple(fact.id for fact in each.facts): each for each in reversed(found)}.values())


def sets_across(facts: Sequence[Fact], tables: Mapping[str, Table]) -> Iterator[PrintedSet]:
    """Where each part of the company has a table of its own, with the same rows."""

    def row(fact: Fact) -> Hashable:
        return fact.document, fact.label.partition(" (")[0].lower(), fact.qualifier

    owned = (fact for fact in facts if len(fact.owner) == 1)
    for alike in _grouped(owned, lambda fact: (row(fact), fact.owner[0].kind)):
        firsts = {fact.owner[0].name: fact for fact in reversed(alike)}
        if len({fact.source for fact in firsts.values()}) == len(firsts):
            yield from _set(reversed(firsts.items()), "tables")
    # A row may have missed the owner that its table's heading names.
    headings = {f.source: o for f in facts for o in f.owner if o.name.lower() in tables[f.source].title.lower()}
    for alike in _grouped((f for f in facts if f.source in headings), lambda f: (row(f), headings[f.source].kind)):
        yield from _set(((_name(tables[fact.source].title), fact) for fact in alike), "tables")


Sums = Mapping[tuple[str, str], Sum]  # by their direction and their total's id


def _down(column: Sequence[Fact], sums: Sums) -> Iterator[PrintedSet]:
    ids = {fact.id for fact in column}
    parts = {fact.id: [part for _, part in each.parts] for fact in column if (each := sums.get(("down", fact.id)))}
    for total in (fact for fact in column if fact.id in parts):
        for depth, rows in enumerate(_levels(total, parts)):
            named = ((_row_name(fact), fact) for fact in rows if fact.id in ids and not _is_a_start(fact, total))
            yield from _set(named, "rows", total, column, is_nested=depth > 0)
    for block in _grouped(column, lambda fact: fact.path):
        for run in _runs(block, lambda fact: fact.id in parts or bool(_TOTAL.search(fact.label))):
            yield from _set(((_name(timeless(fact)), fact) for fact in run), "rows", None, column)
        subtotals = [fact for fact in block if _TOTAL_OF.search(fact.label) and not fact.line]
        innermost = (fact for fact in subtotals if not any(part in subtotals for part in parts.get(fact.id, ())))
        yield from _set(((_name(fact.label), fact) for fact in innermost), "rows", None, column)
    activities = (fact for fact in column if _AN_ACTIVITY.fullmatch(fact.label))
    yield from _set(((_name(fact.label), fact) for fact in activities), "rows", None, column)
    for alike in _grouped((fact for fact in column if fact.path), lambda fact: fact.label.lower()):
        yield from _blocks(alike, column)


def _levels(total: Fact, parts: Mapping[str, Sequence[Fact]]) -> Iterator[Sequence[Fact]]:
    """A total's parts, then those with each subtotal opened, and so on."""
    rows, opened = [total], set[str]()
    while closed := {fact.id for fact in rows if fact.id in parts and not _is_a_start(fact, total)} - opened:
        rows = [part for fact in rows for part in (parts[fact.id] if fact.id in closed else [fact])]
        opened |= closed
        yield rows


def _is_a_start(row: Fact, total: Fact) -> bool:
    """Revenue is what the costs of a profit are taken from, and is not one of them."""
    return row.line == "revenue" and total.line not in (None, "revenue")


def _blocks(alike: Sequence[Fact], column: Sequence[Fact]) -> Iterator[PrintedSet]:
    """One row from each block: those under one heading, and the innermost under each outer heading."""
    for fellows in _grouped(alike, lambda fact: fact.path[:-1]):
        yield from _set(((_name(fact.path[-1]), fact) for fact in fellows), "blocks", None, column)
    for fellows in _grouped((fact for fact in alike if fact.path[1:]), lambda fact: fact.path[1:]):
        yield from _set(((_name(fact.path[0]), fact) for fact in fellows), "blocks", None, column)
    outer = {fact.path[:depth] for fact in alike for depth in range(len(fact.path))}
    innermost = ((_name(fact.path[-1]), fact) for fact in alike if fact.path not in outer)
    yield from _set(innermost, "blocks", None, column, is_nested=True)


def _across(row: Sequence[Fact], sums: Sums) -> Iterator[PrintedSet]:
    totals = [fact for fact in row if ("across", fact.id) in sums]
    columns = ((_name(fact.qualifier), fact) for fact in row if fact not in totals)
    yield from _set(columns, "columns", next(reversed(totals), None), row)


def _set(
    named: Iterable[tuple[str, Fact]],
    layout: Layout,
    total: Fact | None = None,
    beside: Sequence[Fact] = (),
    *,
    is_nested: bool = False,
) -> Iterator[PrintedSet]:
    """None where two have one name, as they cannot be told apart. Each block may have its own "Other"."""
    kept = [(name, fact) for name, fact in named if _may_be_a_member(name, fact)]
    kept = [pair for place, pair in enumerate(kept) if not _is_a_sum([fact for _, fact in kept], place)]
    names = [name for name, _ in kept]
    if len(set(names)) > len(names) * 2 / 3:
        kept = [(f"{n} ({_name(f.path[-1])})" if names.count(n) > 1 and f.path else n, f) for n, f in kept]
    if 1 < len(members := dict(kept)) == len(kept) <= MOST_MEMBERS:
        yield PrintedSet(members, layout, total, beside, is_nested)


def _may_be_a_member(name: str, fact: Fact) -> bool:
    is_a_subtotal = fact.line is not None and fact.start is None and _TOTAL_OF.search(fact.label)  # of a balance sheet
    return not (is_a_subtotal or _TOTAL.search(name) or _NO_MEMBER.search(name))


def _is_a_sum(facts: Sequence[Fact], place: int) -> bool:
    """Whether the figures just before it, or just after it, add up to it. A small figure may do so by chance."""
    own, values = facts[place], [fact.value for fact in facts]
    if abs(own.value) < CLEARLY_A_SUM * own.last_digit or own.unit == "percent":
        return False
    runs = (islice(accumulate(run), 1, None) for run in (reversed(values[:place]), values[place + 1 :]))
    return any(abs(total - own.value) <= own.last_digit for total in chain(*runs))


def _row_name(fact: Fact) -> str:
    """A subtotal goes by what it is the total of."""
    name = _name(timeless(fact))
    return _name(fact.path[-1]) if _TOTAL.fullmatch(name) and fact.path else name


def _name(words: str) -> str:
    return _TOTAL_OF.sub("", " ".join(words.split()).strip(":"))


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> Iterator[list[Fact]]:
    """Those with one key, and of one unit and length of period."""
    groups = defaultdict(list)
    for fact in facts:
        groups[key(fact), fact.unit, fact.start].append(fact)
    return (group for group in groups.values() if len(group) > 1)


def _runs(rows: Iterable[Fact], is_total: Callable[[Fact], bool]) -> list[list[Fact]]:
    runs: list[list[Fact]] = [[]]
    for fact in rows:
        if is_total(fact):
            runs.append([])
        else:
            runs[-1].append(fact)
    return runs
