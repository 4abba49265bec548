"""What a query's leaf wants, and what in the books it may be."""

from dataclasses import dataclass
from typing import Literal

from tieout.books.item import Item
from tieout.core.period import Span
from tieout.program.metrics import Binding

Move = Literal["change", "growth"]


@dataclass(frozen=True, slots=True)
class Wanted:
    """A leaf, in the asker's own words."""

    what: str
    owners: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    without: str = ""  # words that the figure must not be
    move: Move | None = None  # where the query takes the figure's move, which a filing may print
    when: str = ""  # the period as it was asked, which may name a year in which something falls due
    text: str = ""  # the whole question, whose other words hint at the unit: "how many", "what percentage"


@dataclass(frozen=True, slots=True)
class Measure:
    """Something that has a figure for each of some periods: an item, a line or a metric, for the company or a part."""

    title: str  # in the filing's words, with its owner and basis: "Net sales (Europe, adjusted)"
    bind: Binding
    item: Item | None = None
    name: str | None = None  # of the line, metric or house definition
    is_move: bool = False  # its figure is itself the change or growth that was wanted
    ends: tuple[Binding, Binding] | None = None  # the low and the high end of a range, whose midpoint `bind` gives


@dataclass(frozen=True, slots=True)
class Resolution:
    """A measure, the period for which it has the figure, and the chance that this figure is the one meant."""

    measure: Measure
    span: Span
    probability: float
