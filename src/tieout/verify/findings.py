"""A checked claim, with what later steps need to know of how it was settled."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tieout.core.citations import cite_fact
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim, Diagnosis, Status
from tieout.program.figures import Style, spell
from tieout.verify.figures import Figure
from tieout.verify.mentions import Mention
from tieout.verify.readings import Reading
from tieout.verify.statements import Clause


@dataclass(frozen=True, slots=True)
class Finding:
    claim: Claim
    mention: Mention
    truth: Quantity | None = None
    facts: tuple[Fact, ...] = ()
    readings: tuple[Reading, ...] = ()  # what its words may mean, best first
    support: float = 1  # from 0 to 1
    displaced: frozenset[str] = frozenset()  # the ids of facts that equal it, and are plainly something else

    @property
    def is_supported(self) -> bool:
        return self.claim.status == "supported"

    @property
    def clause(self) -> Clause:
        assert self.mention.clause, "only a figure has a clause"
        return self.mention.clause

    @property
    def figure(self) -> Figure:
        return self.clause.figure

    def settled(
        self,
        status: Status,
        truth: Quantity | None = None,
        facts: Iterable[Fact] = (),
        note: str = "",
        diagnosis: Diagnosis | None = None,
    ) -> "Finding":
        facts = tuple({fact.id: fact for fact in facts}.values())
        sentences = self.mention.index.books.sentences if self.mention.index else {}
        citations = tuple(
            cite_fact(fact, sentences) for fact in facts if fact.origin == "table" or fact.source in sentences
        )
        correction = spelled(truth, facts) if truth and status == "wrong" else None
        note = f"{note[:1].upper()}{note[1:]}"
        claim = replace(
            self.claim, status=status, correction=correction, diagnosis=diagnosis, note=note, citations=citations
        )
        return replace(self, claim=claim, truth=truth, facts=facts, support=float(status == "supported"))


def spelled(truth: Quantity, facts: Iterable[Fact]) -> str:
    """In the scale that the filing prints."""
    scale = max((fact.scale for fact in facts), default=0)
    return spell(truth, Style(scale if scale in (3, 6, 9) and abs(truth.value) >= 10**scale else 0))
