"""What a query's leaf wants, and what in the books it may be."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from tieout.books.item import Item
from tieout.core.period import Span
from tieout.ledger.bases.words import senses_of
from tieout.program.bound import Bound
from tieout.program.metrics import Binding

Move = Literal["change", "growth"]
MAY_BE_NEGATIVE = re.compile(
    r"income(?! tax)|earnings|loss|profit|\bnet\b(?! of)|total(?! (?:operating )?(?:cost|expense))|change|gain|equity",
    re.IGNORECASE,
)
_LOOKS_AHEAD = re.compile(r"\b(?:guid|outlook|forecast|expect|project|anticipat|target|plan)", re.IGNORECASE)
_TO_COME = re.compile(r"\b(?:will|going to|next|future|due|owe|intend|estimat|sees?\b|aim|goal|commit)", re.IGNORECASE)
_AT_FIRST = re.compile(r"\b(?:original|initial|previous|first|pre-?re|before the re)", re.IGNORECASE)
_THEIR_OWN = re.compile(r"\bdefin|\bown (?:figure|number|measure|report|calculation)", re.IGNORECASE)
_DEPARTURES = {"adjusted", "organic", "constant_currency", "pro_forma", "guidance"}
_AS_REPORTED = {"reported", "restated", "restatement", "previously_reported", "own"}
_MAY_BE_A_DEFICIT = re.compile(
    r"earnings|\bnet\b(?! of)|total|equity|comprehensive|status|capital|adjust", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Wanted:
    """A leaf, in the asker's own words."""

    what: str
    owners: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    without: str = ""  # words that the figure must not be
    move: Move | None = None  # where the query takes the figure's move, which a filing may print
    text: str = ""  # the whole question, whose other words hint at the unit: "how many", "what percentage"

    @property
    def senses(self) -> set[str]:
        """What its words say of the figure's basis."""
        return set(senses_of(self.what)).union(*map(_senses_of_basis, self.bases))

    @property
    def departures(self) -> set[str]:
        """The bases that are asked for, and that no primary statement is on."""
        return _DEPARTURES.intersection(sense for each in self.bases for sense in _senses_of_basis(each))

    @property
    def is_plain(self) -> bool:
        """Whether it is the whole company's figure as reported, at one time or another."""
        senses = map(_senses_of_basis, self.bases)
        return not self.owners and all(each and each <= _AS_REPORTED for each in senses)

    @property
    def looks_ahead(self) -> bool:
        return bool(_LOOKS_AHEAD.search(self.text) or _TO_COME.search(self.text)) or "guidance" in self.senses


def _senses_of_basis(words: str) -> frozenset[str]:
    """A basis may be an adjective with no noun."""
    senses = senses_of(words) | senses_of(f"{words} income")
    if _THEIR_OWN.search(words):
        return frozenset({"own"})
    if _AT_FIRST.search(words):
        return senses - {"restated", "reported", "restatement"} | {"previously_reported"}
    return senses | {"guidance"} if _LOOKS_AHEAD.search(words) else senses


@dataclass(frozen=True, slots=True)
class Measure:
    """Something that has a figure for each of some periods: an item, a line or a metric, for the company or a part."""

    title: str  # in the filing's words, with its owner and basis: "Net sales (Europe, adjusted)"
    bind: Binding
    item: Item | None = None
    name: str | None = None  # of the line, metric or house definition
    is_move: bool = False  # its figure is itself the change or growth that was wanted
    ends: tuple[Binding, Binding] | None = None  # the low and the high end of a range, whose midpoint `bind` gives

    def unsigned(self) -> "Measure":
        """A cost that is printed in brackets, as the positive amount that people mean."""
        item = self.item
        if not item or self.is_move or any(fact.value > 0 for fact in item.facts):
            return self
        if (MAY_BE_NEGATIVE if item.facts[0].start else _MAY_BE_A_DEFICIT).search(item.title):
            return self
        return replace(self, bind=lambda span: (bound := self.bind(span)) and Bound.of("abs({})", bound))


@dataclass(frozen=True, slots=True)
class Resolution:
    """A measure, the period for which it has the figure, and the chance that this figure is the one meant."""

    measure: Measure
    span: Span
    probability: float
