"""Whose a table's cells are, where no tag says."""

import re
from collections.abc import Iterator, Sequence, Set
from collections import defaultdict

from tieout.core.fact import Owner
from tieout.ledger.owners.names import name_in
from tieout.ledger.owners.network import KINDS, Odds
from tieout.ledger.owners.outline import Outline, Role, Series
from tieout.ledger.owners.parts import BUSINESSES, Parts
from tieout.ledger.tables.wording import without_period_and_unit

PART = 0.5  # the probability from which a series is a part's
PART_IN_A_STATEMENT = 0.8
NAMES = 0.4  # the probability from which a caption names an owner
MAY_NAME = 0.1  # and the best of a part's captions does
SURELY_NAMES = 0.7
OPT = dict(fill=1,sum=1,sec=1,known=lambda o,p: o.kind=="segment" and p.is_proper(o.name))
PARENT = Owner("entity", "Parent company")
_GROUP = re.compile(r"\b(?:group|consolidated)\b", re.IGNORECASE)
_PARENT = re.compile(r"(?:the )?(?:company|parent(?: company| entity)?(?: only)?|stand-?alone|separate)", re.IGNORECASE)

Owners = tuple[Owner, ...]


class Cells:
    """Turns the network's odds into the owners of each series."""

    def __init__(self, outline: Outline, odds: Odds) -> None:
        self._outline = outline
        self._names: list[float] = odds.kinds.sum(axis=1).tolist()
        self._kinds: list[int] = odds.kinds.argmax(axis=1).tolist()
        self._within = [outline.within(series) for series in outline.series]
        self._is_part = [
            part >= PART_IN_A_STATEMENT
            if outline.tables[series.table].statement
            else part >= PART or max(self._names[each] for each in within) >= SURELY_NAMES
            for series, within, part in zip(outline.series, self._within, odds.part.tolist(), strict=True)
        ]
        self._own = {each: self._owner(each) for each, odds in enumerate(self._names) if odds >= NAMES}

    def printed(self, number: int) -> Owners:
        """The parts that a series' own row, blocks and column clearly name."""
        return tuple(self._own[each] for each in self._within[number] if each in self._own and self._is_part[number])

    def owners(self, parts: Parts) -> list[Owners]:
        """Those of each series, outermost first."""
        outline = self._outline
        known = [parts.named_by(each.text) if each.role <= Role.COLUMN else None for each in outline.captions]
        found = [self._in_table(number, parts, known) for number in range(len(outline.series))]
        if OPT['fill']: self._complete(found, parts)
        if OPT['sum']: self._inherit(found)
        named: defaultdict[int, set[Owner]] = defaultdict(set)
        for series, owners in zip(outline.series, found, strict=True):
            named[series.table].update(owners)
        sections = [self._of_section(table, parts, named[table]) for table in range(len(outline.tables))]
        arounds = [tuple(self._around(table, parts)) for table in range(len(outline.tables))]
        has_group = {each.table for each in outline.series if _GROUP.search(" ".join(_headers(each)))}
        for number, series in enumerate(outline.series):
            owners = found[number]
            if series.table in has_group and any(map(_PARENT.fullmatch, _headers(series))):
                owners = (PARENT, *(owner for owner in owners if not _PARENT.fullmatch(owner.name)))
            elif not outline.tables[series.table].statement:
                around = sections[series.table] or (arounds[series.table] if self._is_part[number] else ())
                owners = (*around, *owners) or ((self._likeliest(series, parts),) if self._is_part[number] else ())
            found[number] = tuple(dict.fromkeys(owners))
        return found

    def _in_table(self, number: int, parts: Parts, known: Sequence[Owner | None]) -> Owners:
        """A part that another table names for certain is the same part here."""
        is_part = self._is_part[number]
        is_statement = self._outline.tables[self._outline.series[number].table].statement
        owners = []
        for caption in self._within[number]:
            if is_part and caption in self._own:
                owners.append(parts.usual(self._own[caption]))
            elif (owner := known[caption]) and (is_part or (not is_statement and OPT['known'](owner, parts))):
                owners.append(owner)
        return tuple(owners)

    def _complete(self, found: list[Owners], parts: Parts) -> None:
        """Where most of the rows or columns that make up a total name businesses or places, the others do too."""
        series = self._outline.series
        for totals, captions in zip(
            self._outline.sums, ([each.label for each in series], [each.column for each in series]), strict=True
        ):
            addends: defaultdict[int, list[int]] = defaultdict(list)
            for number, total in enumerate(totals):
                if total >= 0 and captions[number] >= 0 and not self._outline.tables[series[number].table].statement:
                    addends[total].append(number)
            for numbers in addends.values():
                names = {number: parts.usual(self._owner(captions[number])) for number in numbers}
                kinds = [owner.kind for number, owner in names.items() if owner in found[number]]
                if 2 * len(kinds) > len(numbers) and (kind := max(kinds, key=kinds.count)) in (*BUSINESSES, "place"):
                    for number, owner in names.items():
                        if owner not in found[number]:
                            found[number] += (parts.usual(Owner(kind, owner.name)),)

    def _inherit(self, found: list[Owners]) -> None:
        """Parts that add up to a segment's total are parts of that segment."""
        for totals in self._outline.sums:
            for number, total in reversed(list(enumerate(totals))):
                if total >= 0 and found[number]:
                    found[number] = (*(each for each in found[total] if each.kind == "segment"), *found[number])

    def _of_section(self, table: int, parts: Parts, named: Set[Owner]) -> Owners:
        """The business whose section a table is in, unless the table sets that business beside others."""
        if not OPT['sec']: return ()
        about = self._outline.tables[table]
        owner = next(filter(None, map(parts.subject_of, (about.title, *reversed(about.section)))), None)
        return (owner,) if owner and owner not in named else ()

    def _around(self, table: int, parts: Parts) -> Iterator[Owner]:
        for caption in self._outline.around[table]:
            if self._names[caption] >= NAMES and (owner := self._named_around(caption, parts)):
                yield owner
                return

    def _named_around(self, caption: int, parts: Parts) -> Owner | None:
        _, role, text, _ = self._outline.captions[caption]
        mentioned = {mention.owner for mention in parts.mentions(text)}
        if len(mentioned) == 1:
            return mentioned.pop()
        owner = self._owner(caption)
        return None if role == Role.INTRODUCTION or owner.kind in (*BUSINESSES, "place") else parts.usual(owner)

    def _likeliest(self, series: Series, parts: Parts) -> Owner:
        within = self._outline.within(series)
        for caption in sorted((*within, *self._outline.around[series.table]), key=lambda each: -self._names[each]):
            if self._names[caption] < MAY_NAME:
                break
            if owner := parts.usual(self._owner(caption)) if caption in within else self._named_around(caption, parts):
                return owner
        return Owner("unknown", "")

    def _owner(self, caption: int) -> Owner:
        return Owner(KINDS[self._kinds[caption]], name_in(self._outline.captions[caption].text))


def _headers(series: Series) -> Sequence[str]:
    fact = series.facts[0]
    return (without_period_and_unit(fact.column), *fact.path[:1])
