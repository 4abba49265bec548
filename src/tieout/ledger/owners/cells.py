"""Whose a table's cells are, where no tag says."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.fact import Owner
from tieout.ledger.owners.names import name_in
from tieout.ledger.owners.network import KINDS, Odds
from tieout.ledger.owners.outline import Outline, Role, Series
from tieout.ledger.owners.parts import Parts
from tieout.ledger.tables.wording import without_period_and_unit

PART = 0.5  # the probability from which a series is a part's
PART_IN_A_STATEMENT = 0.8
NAMES = 0.4  # the probability from which a caption names an owner
MAY_NAME = 0.1  # and the best of a part's captions does
PARENT = Owner("entity", "Parent company")
_GROUP = re.compile(r"\b(?:group|consolidated)\b", re.IGNORECASE)
_PARENT = re.compile(r"(?:the )?(?:company|parent(?: company| entity)?(?: only)?|stand-?alone|separate)", re.IGNORECASE)

Owners = tuple[Owner, ...]


class Cells:
    """Turns the network's odds into the owners of each series."""

    def __init__(self, outline: Outline, odds: Odds) -> None:
        self._outline = outline
        self._part: list[float] = odds.part.tolist()
        self._names: list[float] = odds.kinds.sum(axis=1).tolist()
        self._kinds: list[int] = odds.kinds.argmax(axis=1).tolist()
        self._has_group = {each.table for each in outline.series if _GROUP.search(" ".join(_headers(each)))}

    def printed(self, number: int) -> Owners:
        """The parts that a series' own row, blocks and column clearly name."""
        series = self._outline.series[number]
        if self._part[number] < (PART_IN_A_STATEMENT if self._outline.tables[series.table].statement else PART):
            return ()
        return tuple(self._owner(each) for each in self._outline.within(series) if self._names[each] >= NAMES)

    def owners(self, number: int, parts: Parts) -> Owners:
        series = self._outline.series[number]
        found = [parts.usual(owner) for owner in self.printed(number)]
        if series.table in self._has_group and any(map(_PARENT.fullmatch, _headers(series))):
            return (PARENT, *(owner for owner in found if not _PARENT.fullmatch(owner.name)))
        if self._outline.tables[series.table].statement or self._part[number] < PART:
            return tuple(dict.fromkeys(found))
        found = [*self._around(series.table, parts), *found]
        return tuple(dict.fromkeys(found)) or (self._likeliest(series, parts),)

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
        return None if role == Role.INTRODUCTION else parts.usual(self._owner(caption))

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
