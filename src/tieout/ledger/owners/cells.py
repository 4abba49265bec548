"""Whose a table's cells are, where no tag says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import compress

from tieout.core.fact import Owner
from tieout.core.ledger import Ledger
from tieout.ledger.owners.entities import with_entities
from tieout.ledger.owners.fellows import addends, alike_blocks
from tieout.ledger.owners.instruments import debt_of_row
from tieout.ledger.owners.names import key_of, name_in
from tieout.ledger.owners.network import KINDS, Odds
from tieout.ledger.owners.outline import Caption, Outline, Role
from tieout.ledger.owners.parts import BUSINESSES, Owners, Parts
from tieout.ledger.owners.topics import with_topics
from tieout.ledger.tables.wording import is_only_period

# The probabilities from which a series is a part's, and from which a caption names an owner.
PART, PART_IN_A_STATEMENT = 0.5, 0.8
MAY_NAME, NAMES, SURELY_NAMES = 0.12, 0.3, 0.6
# Of a set of fellows, the share that must surely be names for the rest to be names too.
NAMED_BLOCKS, NAMED_ADDENDS = 0.3, 0.5
_SETS = (*BUSINESSES, "place")  # the kinds whose parts add up to the company
# A caption of only these words stands beside the names of parts, and is the whole company's.
_OF_THE_WHOLE = frozenset(
    "company consolidated group worldwide subtotal predecessor successor net sale revenue".split()
)
BY_SEGMENT = 2.5  # how much likelier a caption is to be a name, in a table that says it is by segment
_BY_SEGMENT = re.compile(r"\bsegment", re.IGNORECASE)
_OUTSIDE_THE_SEGMENTS = re.compile(r"corporate\b|eliminations?\b", re.IGNORECASE)
_ARTICLES = ("the", "The", "our", "Our")
_ACQUISITION = re.compile(r"^.*\bacquisition of (?:the )?| acquisition$", re.IGNORECASE)


def _weighed(names: float, caption: Caption, is_by_segment: bool) -> float:
    """The network's odds that a caption is a name, corrected by what is known of its words and its table."""
    if is_by_segment:
        is_outside = caption.role <= Role.COLUMN and _OUTSIDE_THE_SEGMENTS.match(caption.text)
        names = 1.0 if is_outside else names * BY_SEGMENT
    return 0.0 if names >= MAY_NAME and _is_of_the_whole(caption.text) else names


def _is_of_the_whole(caption: str) -> bool:
    return _OF_THE_WHOLE.issuperset(key_of(name_in(caption))) or is_only_period(caption)


class Cells:
    """Turns the network's odds into the owners of each series."""

    def __init__(self, outline: Outline, odds: Odds) -> None:
        self._outline = outline
        self._part: list[float] = odds.part.tolist()
        self._kinds: list[int] = odds.kind.tolist()
        by_segment = [bool(_BY_SEGMENT.search(f"{each.title} {each.introduction}")) for each in outline.tables]
        self._names = [
            _weighed(names, caption, by_segment[caption.table])
            for caption, names in zip(outline.captions, odds.names.tolist(), strict=True)
        ]
        self._join(alike_blocks(outline), NAMED_BLOCKS)
        self._join(addends(outline), NAMED_ADDENDS)
        self._within = [outline.within(series) for series in outline.series]
        self._in_statement = [bool(outline.tables[series.table].statement) for series in outline.series]
        self._is_part = [
            part >= PART_IN_A_STATEMENT
            if in_statement
            else part >= PART or max(map(self._names.__getitem__, within)) >= SURELY_NAMES
            for in_statement, within, part in zip(self._in_statement, self._within, self._part, strict=True)
        ]

    def surely_named(self, ledger: Ledger) -> Iterator[Owner]:
        """The parts that rows, blocks and columns clearly name, or that the prose calls segments."""
        talk = " ".join([sentence.text for sentence in ledger.sentences if " segment" in sentence.text])
        is_segment = cache(
            lambda name: name[:1].isupper() and any(f"{word} {name} segment" in talk for word in _ARTICLES)
        )
        over_parts = {each for within in compress(self._within, self._is_part) for each in within}
        for number, caption in enumerate(self._outline.captions):
            if caption.role <= Role.COLUMN and self._names[number] >= MAY_NAME:
                owner = self._owner(number)
                if is_segment(owner.name):
                    yield Owner("segment", owner.name)
                elif number in over_parts and self._names[number] >= SURELY_NAMES:
                    yield owner

    def owners(self, parts: Parts) -> list[Owners]:
        """Those of each series, outermost first."""
        found = self._in_tables(parts)
        self._inherit(found)
        self._add_surroundings(found, parts)
        found = with_entities(self._outline, [tuple(dict.fromkeys(owners)) for owners in found])
        return with_topics(self._outline, found)

    def _join(self, sets: Iterable[Sequence[int]], share: float) -> None:
        """A doubtful caption takes after its fellows, but is never so sure as to spread to other tables."""
        for fellows in sets:
            named = [each for each in fellows if self._names[each] >= SURELY_NAMES]
            for each in fellows if len(named) >= share * len(fellows) else ():
                if self._names[each] < NAMES and not _is_of_the_whole(self._outline.captions[each].text):
                    self._names[each], self._kinds[each] = NAMES, self._kinds[named[0]]

    def _in_tables(self, parts: Parts) -> list[Owners]:
        """What the network finds, and any segment that another table names for certain."""
        named: list[Owner | None] = []
        for number, caption in enumerate(self._outline.captions):
            known = parts.named_by(caption.text) if caption.role <= Role.COLUMN else None
            named.append(parts.usual(self._owner(number)) if self._names[number] >= NAMES else known)
        found: list[Owners] = []
        for number, within in enumerate(self._within):
            owners = [owner for each in within if (owner := named[each])]
            if not self._is_part[number]:
                owners = [] if self._in_statement[number] else [each for each in owners if parts.is_segment(each)]
            found.append(tuple(owners))
        for row in self._outline.rows:
            if debt := debt_of_row([fact for number in row for fact in self._outline.series[number].facts]):
                for number in row:
                    found[number] = (*(each for each in found[number] if each.kind in ("segment", "entity")), debt)
        return found

    def _inherit(self, found: list[Owners]) -> None:
        """Parts that add up to a segment's total are parts of that segment. Rates add up by chance."""
        for totals in self._outline.sums:
            for number, total in reversed(list(enumerate(totals))):
                if total >= 0 and found[number] and self._outline.series[total].facts[0].unit != "percent":
                    found[number] = (*(each for each in found[total] if each.kind == "segment"), *found[number])

    def _add_surroundings(self, found: list[Owners], parts: Parts) -> None:
        """The owners that titles and headings name.

        A figure that a statement prints for the whole has none of them, and a nameless total of parts is the whole's.
        """
        outline = self._outline
        of_whole = {
            outline.twins[number] for number, each in enumerate(self._in_statement) if each and not found[number]
        }
        totals = {total for sums in outline.sums for number, total in enumerate(sums) if found[number]}
        numbers: defaultdict[int, list[int]] = defaultdict(list)
        for number, series in enumerate(outline.series):
            if not self._in_statement[number]:
                numbers[series.table].append(number)
        for table, own in numbers.items():
            is_companys = sum(outline.twins[number] in of_whole for number in own) > max(1, len(own) / 4)
            section = () if is_companys else self._of_section(table, parts, {o for each in own for o in found[each]})
            around = self._around(table, parts)
            for number in own:
                inner = found[number]
                if section:
                    found[number] = (*section, *inner)
                elif self._is_part[number] and (inner or outline.twins[number] not in of_whole):
                    told = {"unknown", *(each.kind for each in inner)} if inner else set()
                    outer = (each for each in around if each.kind not in told)
                    found[number] = (*outer, *inner) or (() if number in totals else self._likeliest(number, parts))

    def _of_section(self, table: int, parts: Parts, named: Set[Owner]) -> Owners:
        """The business that a table's section or introduction is about, unless the table sets it beside others."""
        about = self._outline.tables[table]
        owner = next(filter(None, map(parts.subject_of, (about.title, *reversed(about.section)))), None)
        if owner is None and not any(map(parts.is_called_a_business, named)):
            owner = parts.possessor_in(about.introduction)
        return (owner,) if owner and owner not in named else ()

    def _around(self, table: int, parts: Parts) -> Owners:
        """A heading that the prose never repeats is more likely to be about a part than to be its name."""
        doubtful: Owners = ()
        for number in self._outline.around[table]:
            if self._names[number] >= NAMES:
                _, role, text, _ = self._outline.captions[number]
                if len(mentioned := {mention.owner for mention in parts.mentions(text)}) == 1:
                    return tuple(mentioned)
                if role != Role.INTRODUCTION and (owner := self._owner(number)).kind not in _SETS:
                    if parts.is_in_prose(owner.name):
                        return (parts.usual(owner),)
                    doubtful = doubtful or (Owner("unknown", owner.name),)
        return doubtful

    def _likeliest(self, number: int, parts: Parts) -> Owners:
        caption = max(self._within[number], key=self._names.__getitem__)
        if self._names[caption] >= MAY_NAME:
            return (parts.usual(self._owner(caption)),)
        return (Owner("unknown", ""),)

    def _owner(self, caption: int) -> Owner:
        name = name_in(self._outline.captions[caption].text)
        acquired = _ACQUISITION.sub("", name)
        return Owner("acquisition", acquired) if acquired != name else Owner(KINDS[self._kinds[caption]], name)
