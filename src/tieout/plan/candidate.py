"""A program that may answer a question, with what the ranker and the wording need to know of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tieout.core.period import Span
from tieout.plan.link import Linker
from tieout.plan.measures import Measure
from tieout.plan.question import Question
from tieout.program.bound import Bound


@dataclass(frozen=True, slots=True)
class Candidate:
    operation: str  # such as "level", "growth" or "largest"
    measure: Measure
    bound: Bound
    spans: tuple[Span, ...]  # oldest first; for several companies, one each
    linkers: tuple[Linker, ...]  # one for each company
    used: frozenset[int] = frozenset()  # the places of the periods and cues that the operation accounts for
    traits: Mapping[str, float] = field(default_factory=dict)

    @property
    def linker(self) -> Linker:
        """Of the first company."""
        return self.linkers[0]

    @property
    def question(self) -> Question:
        return self.linker.question

    @property
    def missed(self) -> list[int]:
        """The places of the words that it should account for, and does not."""
        return sorted(self.question.content - self.measure.explained.keys() - self.used)
