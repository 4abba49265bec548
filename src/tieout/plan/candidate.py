"""A program that may answer a question, with what the ranker and the wording need to know of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tieout.core.period import Span
from tieout.plan.link import Linker
from tieout.plan.measures import Measure
from tieout.program.series import Bound


@dataclass(frozen=True, slots=True)
class Candidate:
    operation: str  # such as "level", "growth" or "largest"
    measure: Measure
    bound: Bound
    spans: tuple[Span, ...]  # oldest first; for several companies, one each
    linkers: tuple[Linker, ...]  # one for each company
    used: frozenset[int] = frozenset()  # the places of the periods and cues that the operation accounts for
    traits: Mapping[str, float] = field(default_factory=dict)
