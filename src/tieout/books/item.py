"""One thing that a company measures, and which printed figure stands for it in each period."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations, pairwise

from tieout.books.calendar import is_unbroken
from tieout.books.periods import route_to, tiling
from tieout.books.sources import Sources, Trust
from tieout.books.wording import timeless
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import currency_of
from tieout.ledger.lines import LINES, Line, canonical_value
from tieout.program.bound import Bound

SLIGHT = Decimal("0.005")  # a recast of a smaller share than this earns a note, and stops no comparison
_NOT_ADDITIVE = re.compile(
    r"\b(average|avg|per|price|rate|balance|beginning|end(ing)? of|outstanding|high|low|change|cumulative|number of)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Recast:
    """Two documents print one period differently, so the item's basis changed somewhere between them."""

    span: Span
    before: Fact
    after: Fact

    @property
    def is_slight(self) -> bool:
        before, after = abs(self.before.value), abs(self.after.value)
        return 0 < abs(after - before) <= SLIGHT * max(before, after)

    def __str__(self) -> str:
        before, after = self.before, self.after
        return f"{after.label} was {before.text} in {before.document}, and is {after.text} in {after.document}"


class Item:
    """The facts that print one quantity.

    For a period, the figures that agree within their rounding are one vintage. The latest vintage stands, and
    within it the most trusted figure.
    """

    def __init__(
        self, facts: Iterable[Fact], sources: Sources, line: Line | None = None, turned: Container[str] = ()
    ) -> None:
        self.facts, self.sources = list(facts), sources
        self.line = line  # a standard line takes its canonical sign, and any other item the printed one
        self._turned = turned  # the ids of the facts that are printed with the opposite sign to the first
        self.by_span: dict[Span, list[Fact]] = {}  # the figure that stands comes first
        self.loose: list[Fact] = []  # undated, or off the fiscal quarters
        for fact in self.facts:
            if span := sources.span_of(fact):
                self.by_span.setdefault(span, []).append(fact)
            else:
                self.loose.append(fact)
        for printed in self.by_span.values():
            if len(printed) > 1:
                printed.sort(key=sources.rank)
                latest = self._printings_among(printed)[0]
                printed.sort(key=lambda fact: not self._agree(fact, latest))

    @property
    def title(self) -> str:
        return self.line.title if self.line else timeless(self.facts[0])

    @property
    def is_additive(self) -> bool:
        """Whether its quarters add up to its year."""
        fact = self.facts[0]
        if line := self.line or LINES.get(fact.line or ""):
            return line.additive
        countable = fact.unit in (None, "count", "shares") or fact.unit == currency_of(fact.unit)
        is_averaged = _NOT_ADDITIVE.search(" ".join((*fact.path, fact.label, fact.qualifier)))
        return countable and fact.form == "level" and not is_averaged

    def at(self, span: Span, *, original: bool = False) -> Bound | None:
        """The figure for a span: as printed, as the balance at its end, or derived from other periods."""
        if printed := next((each for each in (span, span.closing) if each in self.by_span), None):
            return self._printed(printed, original)
        if not span.quarters or len(self.facts) < 2 or not self.is_additive:
            return None
        bound = self._from_quarters(span, original) or self._from_pieces(span)
        return bound and bound.named(f"{self.title} in {span}")

    def operand(self, fact: Fact) -> Bound:
        return Bound(f"-{fact.id}" if self.sign_of(fact) < 0 else fact.id)

    def sign_of(self, fact: Fact) -> int:
        """-1 where the item's figure is the opposite of the printed one."""
        is_a_fall = fact.origin != "table" and fact.column == "decrease" and fact.value > 0
        return -1 if is_a_fall or (fact.negated if self.line else fact.id in self._turned) else 1

    def stands(self, span: Span, fact: Fact) -> bool:
        """Whether a figure is of the latest vintage."""
        return self._agree(fact, self.by_span[span][0])

    def printings(self, span: Span) -> list[Fact]:
        """Each document's best figure for a period, the latest first.

        A document that knows the item only from a lesser place than another does cannot restate it.
        """
        return self._printings_among(sorted(self.by_span[span], key=self.sources.rank))

    def restatement(self, span: Span) -> Recast | None:
        """From the figure as first reported to the one that stands, where they differ."""
        standing, first = self.by_span[span][0], self.printings(span)[-1]
        return None if self._agree(standing, first) else Recast(span, first, standing)

    def restatement_note(self, span: Span, *, original: bool = False) -> str | None:
        used = "the earlier figure is used, as asked" if original else "the later figure is used"
        return f"{recast}: {used}." if (recast := self.restatement(span)) else None

    def recast_among(self, figures: dict[Span, Fact]) -> Recast | None:
        """A change of basis that may lie between two of some figures. It is a slight one only if they all are."""
        ages = [[self._age(f) for f in self.printings(span) if self._agree(f, fact)] for span, fact in figures.items()]
        confirmed = sorted((min(each), max(each)) for each in ages if each)
        gaps = [(newer[1], older[0]) for newer, older in combinations(confirmed, 2) if newer[1] < older[0]]
        found = [recast for gap in gaps for recast in self._recasts_in(gap)]
        return max(found, key=lambda each: (not each.is_slight, each.span in figures), default=None)

    def on_one_basis(self, spans: Sequence[Span]) -> dict[Span, Fact] | None:
        """The periods' figures as they stood when they were last comparable."""
        for age in sorted({self._age(fact) for span in spans for fact in self.printings(span)}):
            if (figures := self.as_of(age, spans)) and not self.recast_among(figures):
                return figures
        return None

    def as_of(self, age: int, spans: Sequence[Span]) -> dict[Span, Fact] | None:
        """The periods' figures as they stood at the document of some age, if they had all been printed by then."""
        known = {span: [fact for fact in self.printings(span) if self._age(fact) >= age] for span in spans}
        return {span: facts[0] for span, facts in known.items()} if all(known.values()) else None

    @cached_property
    def recasts(self) -> list[Recast]:
        pairs = ((span, *pair) for span in self.by_span for pair in pairwise(self.printings(span)))
        return [Recast(span, before, after) for span, after, before in pairs if not self._agree(before, after)]

    def _printings_among(self, ranked: Sequence[Fact]) -> list[Fact]:
        best: dict[str, Fact] = {}
        for fact in ranked:
            best.setdefault(fact.document, fact)
        needed = min(self._anchors[document] for document in best)
        anchored = (fact for document, fact in best.items() if self._anchors[document] == needed)
        return sorted(anchored, key=self._age)

    def _recasts_in(self, gap: tuple[int, int]) -> Iterator[Recast]:
        """Those that may fall between two ages. One that another recast places outside them does not."""
        spans = {recast: (self._age(recast.after), self._age(recast.before)) for recast in self.recasts}
        outside = [ages for ages in spans.values() if not _overlap(ages, gap)]
        for recast, ages in spans.items():
            if _overlap(ages, gap) and not any(_overlap(ages, other) for other in outside):
                yield recast

    def _printed(self, span: Span, original: bool) -> Bound:
        if len(self.by_span[span]) == 1:
            return self.operand(self.by_span[span][0])
        recast, note = self.restatement(span), self.restatement_note(span, original=original)
        bound = self.operand(recast.before if recast and original else self.by_span[span][0])
        return bound.noting(note) if note else bound

    def _from_quarters(self, span: Span, original: bool) -> Bound | None:
        route = route_to(span, self.by_span) if is_unbroken(span, self.sources.calendar) else None
        if route is None or (not original and self.recast_among({part: self.by_span[part][0] for _, part in route})):
            return None  # a recast year less the quarters as first reported is no quarter at all
        return derived(span, [(sign, str(part), self._printed(part, original)) for sign, part in route])

    def _from_pieces(self, span: Span) -> Bound | None:
        """Months, or the parts of a year before and after a reorganisation, as one document prints them."""
        for document in dict.fromkeys(fact.document for fact in self.loose):
            own = {fact.period: fact for fact in reversed(self.facts) if fact.period and fact.document == document}
            if pieces := tiling(self.sources.calendar.period(span), own):
                return derived(span, [(1, f"{each.start} to {each.end}", self.operand(own[each])) for each in pieces])
        return None

    @cached_property
    def _anchors(self) -> dict[str, int]:
        """For each document: 0 where a statement prints the item, 1 where another table does, and so on."""
        anchors: dict[str, int] = {}
        for fact in self.facts:
            trust = self.sources.trust(fact)
            place = Trust.NOTE if trust is Trust.TABLE else trust
            anchors[fact.document] = min(place, anchors.get(fact.document, place))
        return anchors

    def _age(self, fact: Fact) -> int:
        return self.sources.ages[fact.document]

    def _agree(self, first: Fact, second: Fact) -> bool:
        changed_sign = self.line is not None and canonical_value(first) * canonical_value(second) < 0
        return agree(first, second) and not changed_sign


def derived(span: Span, parts: Sequence[tuple[int, str, Bound]]) -> Bound:
    """The sum of signed and named parts, with a note that says so."""
    template = " ".join(f"{'+' if sign > 0 else '-'} {{}}" for sign, _, _ in parts).removeprefix("+ ")
    working = " ".join(f"{'plus' if sign > 0 else 'less'} {name}" for sign, name, _ in parts).removeprefix("plus ")
    bound = Bound.of(f"({template})", *(bound for _, _, bound in parts))
    return bound.noting(f"The figures for {span} are derived: {working}.")


def agree(first: Fact, second: Fact) -> bool:
    """Whether two facts print the same size, as far as their digits go."""
    ours, theirs = first.value.copy_abs(), second.value.copy_abs()
    if ours.same_quantum(theirs):  # as most are, and then there is no rounding to allow for
        return ours == theirs
    return abs(ours - theirs) <= max(first.last_digit, second.last_digit) / 2


def _overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return first[0] < second[1] and second[0] < first[1]
