"""A stated value against what its query gives: the figure that it may be, and the one that it should have been."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Literal, NamedTuple

from tieout.books.item import Item
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.core.verdict import Diagnosis
from tieout.program.bound import Bound
from tieout.resolve.figures import Figure as Resolved
from tieout.resolve.measure import Measure, Wanted
from tieout.resolve.timing import figure_at
from tieout.verify.echoes import bases_of, found_in, printed_as, span_of, wording_of
from tieout.verify.figures import Figure
from tieout.verify.parts import part_named, part_of
from tieout.verify.readings import Name, Outcome, Readings
from tieout.verify.signs import is_opposed

Way = Literal["own", "settled", "carried", "redated", "deeper", "reworked", "printed"]
MOST_ECHOES, MOST_SUSPECTS = 60, 3
ALIKE = 0.6  # the part of a claim's words that another owner's or basis's figure must have
SLIPS_OF_SCALE = (3, -3, 6, -6, 9, -9)


class Match(NamedTuple):
    """An outcome that has the stated value, and the way in which it was reached."""

    outcome: Outcome
    way: Way


class Slip(NamedTuple):
    """How a figure departs from the right one."""

    diagnosis: Diagnosis
    right: Outcome
    taken: Outcome | None = None  # what it is instead


@dataclass(frozen=True)
class Ties:
    """What the other figures of a text have been tied to."""

    measures: Mapping[Name, Measure] = field(default_factory=dict)
    sources: frozenset[str] = frozenset()  # the tables and sentences of those that stand beside it
    taken: frozenset[Quantity] = frozenset()  # the values of the others in its sentence
    part: str = ""  # of the company, that the one before it in its paragraph is of


@dataclass(frozen=True)
class Case:
    readings: Readings
    figure: Figure
    direction: int  # of a move
    others: Ties = field(default_factory=Ties)

    @cached_property
    def settled(self) -> list[Outcome]:
        return self.readings.given(self.others.measures)

    @cached_property
    def parts(self) -> dict[str, str]:
        """The parts of the company that a reader may have in mind, by where they come from, the nearest first."""
        mention, books = self.readings.mention, self.readings.periods.books
        text, start, _ = mention.setting.around(mention.figure or self.figure)
        earlier = (part_named(each, books) for each in reversed(mention.setting.context[-2:]))
        return {
            "sentence": part_named(text[:start], books),
            "figure": self.others.part,
            "context": next(filter(None, earlier), ""),
        }

    @cached_property
    def carried(self) -> list[Outcome]:
        return self.readings.of_owner(next(filter(None, self.parts.values()), ""))

    @cached_property
    def match(self) -> Match | None:
        """The first way that gives the value is the closest to the query."""
        readings = self.readings
        if found := self._first_fit(readings.own):
            return Match(found, "own")
        if found := self._first_fit(self.settled):
            return Match(found, "settled")
        if found := self._first_fit(self.carried):
            return Match(found, "carried")
        if found := self._first_fit(readings.redated([*self.settled, *readings.own[:2]])):
            return Match(found, "redated")
        deeper = [Match(each, "deeper") for each in readings.deeper if self.fits(each)]
        deeper = deeper or [Match(each, "reworked") for each in readings.reworked if self.fits(each)]
        opposed = {each.facts for each in readings.own if self.figure.fits(each.truth)}  # by their signs alone
        echoes = (each for each in self.echoes if each.facts not in opposed)
        printed = [Match(each, "printed") for each in echoes if self.fits(each) and self.may_be_then(each)]
        return max([*deeper, *printed], key=lambda each: each.outcome.chance + self.aptness(each.outcome), default=None)

    @cached_property
    def rival(self) -> Outcome | None:
        """The likeliest reading that has another value."""
        if self.match and self.match.way == "own":
            is_whole = not any(map(part_of, self.match.outcome.facts))
            owned = [each for each in self.carried if any(map(part_of, each.facts))] if is_whole else []
            return next((each for each in (*owned, *self.readings.own) if not self.fits(each)), None)
        return next((each for each in self._suspects() if not self.fits(each)), None)

    @cached_property
    def echoes(self) -> list[Outcome]:
        """The printed figures of its size, the aptest first."""
        books = self.readings.periods.books
        facts = sorted(printed_as(self.figure, books), key=lambda fact: -self._closeness(fact))[:MOST_ECHOES]
        return sorted(filter(None, map(self._printed, facts)), key=lambda each: -self.aptness(each))

    @cached_property
    def slip(self) -> Slip | None:
        """The one field in which it differs from its query, where there is one."""
        if self.rival is None:
            return None
        suspects = [each for each in self._suspects() if not self.fits(each)][:MOST_SUSPECTS]
        slips = (slip for each in suspects[: None if self.figure.digits > 2 else 1] for slip in self._slips(each))
        return next(slips, None) or next(self._mistakes(self.rival), Slip("value", self.rival))

    def fits(self, outcome: Outcome) -> bool:
        return self.figure.fits(outcome.truth) and not is_opposed(self.readings.mention, self.direction, outcome)

    def aptness(self, outcome: Outcome) -> float:
        """How well the claim and a printed figure describe each other."""
        catalog, mention, fact = self.readings.resolver.catalog, self.readings.mention, outcome.facts[0]
        (label, own, around), said = wording_of(fact, catalog.books), mention.topic if mention.claims else ""
        pairs = (said or mention.sentence, own), (said, around), (mention.nearby, around)
        pairs_back = (label, mention.nearby), (label, f"{said} {mention.sentence}")
        return fmean(found_in(catalog, *pair) for pair in (*pairs, *pairs_back)) * self._closeness(fact)

    def timeliness(self, fact: Fact) -> float:
        """1 for a period that the claim may be for, and a half for another length to the same day."""
        span, spans = span_of(fact, self.readings.periods.books), self.readings.mention.spans
        if span is None or not spans or span in spans:
            return 1
        return (0.5 if span.quarters else 1) * any(span.last == each.last for each in spans)

    def may_be_then(self, outcome: Outcome) -> bool:
        """A table dates its cells surely, while a sentence may not. A forecast is no result."""
        fact, mention = outcome.facts[0], self.readings.mention
        if "guidance" in fact.basis:
            return Wanted("", text=" ".join((*mention.setting.context, mention.sentence))).looks_ahead
        return self.timeliness(fact) == 1 or fact.origin != "table" or fact.form == "due"

    def _closeness(self, fact: Fact) -> float:
        is_alike = (fact.form == "change") == self.readings.mention.is_move
        return (1 + self.timeliness(fact)) * (2 + is_alike) * (3 + (fact.source in self.others.sources)) / 24

    def _first_fit(self, outcomes: Iterable[Outcome]) -> Outcome | None:
        return next(filter(self.fits, outcomes), None)

    def _suspects(self) -> Iterator[Outcome]:
        is_carried = self.others.part and self.parts["sentence"] in ("", self.others.part)
        owned = [
            each for each in self.carried if is_carried and each.confidence > 0.5 and any(map(part_of, each.facts))
        ]
        yield from (*self.settled, *owned, *self.readings.own)
        yield from self.readings.deeper[:MOST_SUSPECTS]
        for echo in self.echoes[:1]:  # its row, for the period that is claimed
            yield from filter(None, map(echo.at, self.readings.mention.spans[:1]))

    def _slips(self, right: Outcome) -> Iterator[Slip]:
        """Those that keep to the right row."""
        if self.figure.fits(right.truth):
            yield Slip("direction" if right.is_move else "sign", right)
        rescaled = (Quantity(right.truth.value.scaleb(power), right.truth.unit) for power in SLIPS_OF_SCALE)
        if right.truth.unit not in ("percent", "ratio") and any(map(self.figure.fits, rescaled)):
            yield Slip("scale", right)
        if taken := self._first_fit(self.readings.misdated(right)):
            ours, theirs = right.resolved.span, taken.resolved.span
            is_to_date = ours.quarters == 1 and theirs == Span(ours.last, ours.quarter)
            yield Slip("year_to_date" if is_to_date else "period", right, taken)

    def _mistakes(self, right: Outcome) -> Iterator[Slip]:
        """Those that take another row for it."""
        if taken := self._first_fit(self.readings.without_owner):
            yield Slip("owner", right, taken)
        if taken := self._first_fit(self.readings.without_basis):
            yield Slip("basis", right, taken)
        timely = (
            each
            for each in self.echoes
            if self.timeliness(each.facts[0]) == 1
            and (self.figure.digits > 2 or each.facts[0].source == right.facts[0].source)
        )
        if taken := self._first_fit((*self.readings.own, *self.readings.deeper, *timely)):
            ours, theirs = right.facts[0], taken.facts[0]
            catalog, mention = self.readings.resolver.catalog, self.readings.mention
            what = "".join(leaf.words() for leaf in mention.query.leaves[:1])
            is_its_like = bool(what) and found_in(catalog, what, wording_of(theirs, catalog.books).around) > ALIKE
            if is_its_like and bases_of(ours) != bases_of(theirs):
                yield Slip("basis", right, taken)
            yield Slip("owner" if is_its_like and {*ours.owner} != {*theirs.owner} else "row", right, taken)

    def _printed(self, fact: Fact) -> Outcome | None:
        books = self.readings.periods.books
        item, own = books.item_of(fact) or Item([fact], books.sources), span_of(fact, books) or Span(0, 0)
        is_restated = fact.origin == "table" and own in item.by_span and not item.stands(own, fact)
        if is_restated and not any(leaf.spans("basis") for leaf in self.readings.mention.query.leaves):
            return None

        def bind(span: Span) -> Bound | None:
            if span == own:
                return item.operand(fact)
            return found[0] if (found := figure_at(item, span, books)) else None

        title = " ".join((*(owner.name for owner in fact.owner if owner.name not in fact.label), fact.label))
        measure = Measure(title if fact.origin == "table" else f'"{title}"', bind, item, is_move=fact.form == "change")
        return Outcome.of(Resolved(measure, own, 0, books))
