"""One reading of a query, ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tieout.program.bound import Bound
from tieout.resolve.figures import Figure


@dataclass(frozen=True, slots=True)
class Program:
    operation: str  # the query's outermost
    bound: Bound
    probability: float
    figures: Sequence[Figure]  # that it gives, lists or compares
    labels: Mapping[str, Figure] = field(default_factory=dict)  # of those that it lists
    missing: Sequence[str] = ()  # the labels of those that were asked for, and that the filings lack
    places: range | None = None  # those asked for, from 0, where it lists them in order for a choice
    rule: str = ""  # of thumb, where it makes a judgement
