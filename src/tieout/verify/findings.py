"""A checked claim, with what later steps need to know of how it was settled."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tieout.core.citations import cite_fact
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim, Diagnosis, Status
from tieout.program.figures import Style, spell
from tieout.program.metrics import house_notes
from tieout.verify.figures import Figure
from tieout.verify.mentions import Mention
from tieout.verify.readings import Outcome

NO_COMPANY = "The sources hold no filing of the company that this is about, or it names none."


@dataclass(frozen=True, slots=True)
class Finding:
    claim: Claim
    mention: Mention
    truth: Quantity | None = None
    facts: tuple[Fact, ...] = ()
    support: float = 1  # from 0 to 1
    outcome: Outcome | None = None  # of its query, where that settled it
    readings: tuple[Outcome, ...] = ()  # what its words may mean, the surest first

    @property
    def is_supported(self) -> bool:
        return self.claim.status == "supported"

    @property
    def figure(self) -> Figure:
        assert self.mention.figure, "only a figure's claim has one"
        return self.mention.figure

    def settled(
        self,
        status: Status,
        truth: Quantity | None = None,
        facts: Iterable[Fact] = (),
        note: str = "",
        diagnosis: Diagnosis | None = None,
    ) -> "Finding":
        facts = tuple({fact.id: fact for fact in facts}.values())
        sentences = self.mention.books.sentences if self.mention.books else {}
        citations = tuple(
            cite_fact(fact, sentences) for fact in facts if fact.origin == "table" or fact.source in sentences
        )
        correction = spelled(truth, facts) if truth and status == "wrong" else None
        note = f"{note[:1].upper()}{note[1:]}"
        claim = replace(
            self.claim, status=status, correction=correction, diagnosis=diagnosis, note=note, citations=citations
        )
        return replace(self, claim=claim, truth=truth, facts=facts, support=float(status == "supported"), outcome=None)

    def by(self, outcome: Outcome, status: Status, note: str, diagnosis: Diagnosis | None = None) -> "Finding":
        """Settled by what a query gives. A house definition that it rests on is named."""
        note = " ".join([note, *house_notes(outcome.resolved.bound)])
        return replace(self.settled(status, outcome.truth, outcome.facts, note, diagnosis), outcome=outcome)


def spelled(truth: Quantity, facts: Iterable[Fact]) -> str:
    """In the scale that the filing prints."""
    scale = max((fact.scale for fact in facts), default=0)
    return spell(truth, Style(scale if scale in (3, 6, 9) and abs(truth.value) >= 10**scale else 0))


def titled(outcome: Outcome) -> str:
    """As in "net income for fiscal 2024"."""
    span, title = outcome.resolved.span, outcome.resolved.measure.title
    is_balance = all(fact.end and not fact.start for fact in outcome.facts)
    return (
        f"{title} {f'at {span.closing}' if is_balance or not span.quarters else f'for {span}'}" if span.last else title
    )


def told(outcome: Outcome) -> str:
    return f"{titled(outcome)} is {spelled(outcome.truth, outcome.facts)}"
