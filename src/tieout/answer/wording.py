"""A computed answer as a sentence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.companies import everyday_name
from tieout.language.lexicon import PLACES, VOCABULARY
from tieout.plan.candidate import Candidate
from tieout.plan.index import terms_of
from tieout.program.execute import Result
from tieout.program.figures import Style, spell
from tieout.program.metrics import METRICS
from tieout.program.steps import common_scale

LONGEST_TEXT = 699
LONGEST_TITLE = 200
_OVER_PERIODS = {
    "average": "averaged",
    "total": "totalled",
    "largest_value": "was at most",
    "smallest_value": "was at least",
}


class Wording:
    def __init__(self, candidate: Candidate, result: Result) -> None:
        self.candidate, self.result = candidate, result
        self.books = candidate.linker.index.books
        self.question = candidate.question
        self.title = clipped_title(candidate.measure.title)
        self.speller = Speller(result, self.question.style, self.question.text)
        self.spelled, self._difference = self.speller.spelled, self.speller.difference
        is_row = candidate.measure.kind == "row"
        self.subject = f"{possessive(self.books)} {as_subject(self.title) if is_row else in_sentence(self.title)}"

    def text(self) -> str:
        match self.result.value:
            case bool() as truth:
                return f"{'Yes' if truth else 'No'}. {self._grounds()}"
            case Quantity() as quantity:
                return self._figure(quantity)
            case tuple() as labels:
                return self._choice(labels)
            case entries:
                subject = self.title.capitalize() if self.candidate.measure.kind == "peers" else self.subject
                when = self._when() if self.candidate.operation == "breakdown" else ""
                return f"{subject}{when}: {self._listed(entries)}."

    def reading(self) -> str:
        candidate, spans = self.candidate, self.candidate.spans
        if len(candidate.linkers) > 1:
            whose = " and ".join(short_name(linker.index.books) for linker in candidate.linkers)
            return f"The {in_sentence(self.title)} of {whose}{self._when()}"
        when = f" from {self._period(spans[0])} to {self._period(spans[-1])}" if spans[1:] else self._when()
        operation = candidate.operation.replace("_", " ")
        return f"{self.subject}{when}{'' if operation == 'level' else f' ({operation})'}"

    def _figure(self, quantity: Quantity) -> str:
        candidate, shown = self.candidate, self.spelled(quantity)
        first, last = self._period(candidate.spans[0]), self._period(candidate.spans[-1])
        size = self._difference(Quantity(abs(quantity.value), quantity.unit))
        match candidate.operation:
            case "change" | "growth":
                size = (
                    size
                    if candidate.operation == "change"
                    else self.spelled(replace(quantity, value=abs(quantity.value)))
                )
                moved = f"{'rose' if quantity.value > 0 else 'fell'} by {size}" if quantity.value else "did not change"
                return f"{self.subject} {moved} from {first} to {last}{self._ends()}."
            case "cagr":
                return f"{self.subject} compounded at {shown} a year from {first} to {last}{self._ends()}."
            case "multiple":
                return f"{self.subject} for {last} was {shown} times that for {first}."
            case "run_rate":
                return f"{self.subject} for {last} is a yearly rate of {shown}."
            case "per_quarter" | "per_month":
                return f"{self.subject} averaged {shown} a {candidate.operation.removeprefix('per_')} over {last}."
            case "count_periods":
                return f"{shown} of the {len(candidate.spans)} periods from {first} to {last} meet the test."
            case "count":
                return f"{shown} of the {candidate.measure.traits['members']:.0f} rows meet the test for {last}."
            case "peer_gap" | "peer_excess" | "peer_multiple" | "peer_total":
                return self._between_companies(quantity, size)
            case operation if operation in _OVER_PERIODS:
                over = f"from {first} to {last}" if first != last else f"for {last}"
                return f"{self.subject} {_OVER_PERIODS[operation]} {shown} {over}."
        shown = self._difference(quantity) if candidate.measure.kind == "versus" else shown
        return f"{self.subject}{self._when()} was {shown}."

    def _between_companies(self, quantity: Quantity, size: str) -> str:
        owners = [
            f"{possessive(linker.index.books)} {in_sentence(side.title)} for {span}"
            for linker, side, span in zip(
                self.candidate.linkers, self.candidate.measure.sides, self.candidate.spans, strict=True
            )
        ]
        match self.candidate.operation:
            case "peer_total":
                return f"Together, {' and '.join(owners)} came to {self.spelled(quantity)}."
            case "peer_multiple":
                return f"{owners[0]} was {self.spelled(quantity)} times {owners[1]}."
            case "peer_excess":
                size = self.spelled(replace(quantity, value=abs(quantity.value)))
        return f"{owners[0]} was {size} {'above' if quantity.value >= 0 else 'below'} {owners[1]}."

    def _choice(self, labels: tuple[str, ...]) -> str:
        candidate = self.candidate
        period = (
            "" if candidate.operation.endswith(("_period", "_peer")) else f" for {self._period(candidate.spans[-1])}"
        )
        basis = next((f"{kind} in " for kind in ("growth", "change") if f"by_{kind}" in candidate.traits), "")
        if candidate.operation == "which":
            return f"{', '.join(labels) or 'None of them'}, going by the {basis}{in_sentence(self.title)}{period}."
        entries = self.result.labelled
        if candidate.operation.endswith("_side"):
            return f"{' and '.join(labels)}{period}: {self._listed(entries)}."
        shown = f", at {self.spelled(entries[labels[0]])}" if labels[0] in entries else ""
        extreme = "highest" if self.result.program.startswith("largest") else "lowest"
        winners = " and ".join(labels)
        return f"{winners[:1].upper()}{winners[1:]} had the {extreme} {basis}{in_sentence(self.title)}{period}{shown}."

    def _grounds(self) -> str:
        candidate = self.candidate
        sides = [self.spelled(side) for side in self._sides()]
        periods = [self._period(span) for span in candidate.spans]
        match candidate.operation:
            case "direction" if len(periods) > 2:
                return f"That is going by {in_sentence(self.title)} in each period from {periods[0]} to {periods[-1]}."
            case "direction":
                later, earlier = sides[::-1] if "reversed" in candidate.traits else sides
                return f"{self.subject} was {later} for {periods[-1]}, against {earlier} for {periods[0]}."
            case "exceeds" | "peer_exceeds":
                owners = [possessive(linker.index.books) for linker in candidate.linkers]
                first, second = (in_sentence(side.title) for side in candidate.measure.sides)
                return (
                    f"{owners[0]} {first} for {periods[0]} was {sides[0]}, against {owners[-1]} {second} of {sides[1]}."
                )
            case "steady":
                step = self._difference(self._sides()[0])
                return f"{self.subject} moved by at most {step} in a year from {periods[0]} to {periods[-1]}."
            case "growth_threshold":
                moved = "fell" if self.result.program.startswith("-") else "changed"
                return f"{self.subject} {moved} by {sides[0]} from {periods[0]} to {periods[-1]}."
        judgement = METRICS[candidate.measure.name or ""].judgement if candidate.operation == "judgement" else None
        rule = f" As a rule of thumb, {judgement.rule}." if judgement else ""
        return f"{self.subject}{self._when()} was {sides[0]}.{rule}"

    def _sides(self) -> list[Quantity]:
        """The two figures that the program compares, subtracts or takes a rate between."""
        return [value for value in self.result.parts if isinstance(value, Quantity)][:2]

    def _ends(self) -> str:
        new, old = self._sides()
        return f" ({self.spelled(old)} to {self.spelled(new)})"

    def _listed(self, entries: Mapping[str, Quantity]) -> str:
        return "; ".join(f"{label}, {self.spelled(quantity)}" for label, quantity in entries.items())

    def _when(self) -> str:
        facts = self.result.facts.values()
        if all(fact.end is None for fact in facts) or "fixed" in self.candidate.measure.traits:
            return ""
        return (
            f" {'at' if all(fact.start is None for fact in facts) else 'for'} {self._period(self.candidate.spans[-1])}"
        )

    def _period(self, span: Span) -> str:
        return self.speller.period(span, self.books)


@dataclass(frozen=True, slots=True)
class Speller:
    """The figures and periods of one result, as its question wants them written."""

    result: Result
    style: Style
    question: str

    def spelled(self, quantity: Quantity) -> str:
        style = self.style
        scale = common_scale(self.result) if style.scale is None else style.scale
        if style.scale is None and scale == 3 and abs(quantity.value) >= 10**6:
            scale = 6
        elif style.scale is None and abs(quantity.value) * 10 < 10**scale:
            scale = 0
        return spell(quantity, replace(style, scale=scale))

    def difference(self, quantity: Quantity) -> str:
        if quantity.unit != "percent":
            return self.spelled(quantity)
        if re.search(r"\bbps?\b|basis points", self.question, re.I):
            return f"{spell(Quantity(quantity.value * 100), Style(decimals=0))} basis points"
        return f"{self.spelled(quantity).removesuffix('%')} percentage points"

    def period(self, span: Span, books: Books) -> str:
        """Balances go by their printed date, and flows by their fiscal name."""
        facts = [fact for fact in self.result.facts.values() if fact.end]
        if any(fact.start for fact in facts):
            own = books.span_of(facts[0])
            return str(own if own and len(facts) == 1 else span)
        nearest = books.calendar.nearest_quarter_end
        days = [fact.end for fact in facts if fact.end and (len(facts) == 1 or nearest(fact.end).last == span.last)]
        return f"{days[0]:%B} {days[0].day}, {days[0].year}" if days else str(span)


def clipped(text: str) -> str:
    """Between words, so that no figure is cut short."""
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1].rpartition(' ')[0]}…"


def clipped_title(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[:LONGEST_TITLE]}…"


def possessive(books: Books) -> str:
    name = short_name(books)
    if name.lower().endswith(("'s", "’s")):
        return name
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def short_name(books: Books) -> str:
    return everyday_name(books.company) if books.company else "The document"


def as_subject(title: str) -> str:
    """A row may be named for a place or a product alone, which is no subject for a sentence."""
    return in_sentence(title) if terms_of(title) & VOCABULARY - PLACES else f"figure for {title}"


def in_sentence(title: str) -> str:
    """A row's label without its capital, unless it is a name."""
    first, _, rest = title.partition(" ")
    if title.isupper() and " " in title and "." not in first:
        return title.lower()
    is_plain = (first.istitle() and first.isalpha() and rest and not rest[0].isupper()) or first in (
        "Total",
        "Revenue",
        "Revenues",
        "Sales",
    )
    return f"{first.lower()} {rest}".strip() if is_plain else title
