"""Programs over a set of rows: which is largest, which fell, how many did, and what the rest add up to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tieout.core.errors import ProgramError
from tieout.core.period import Span
from tieout.plan.candidate import Candidate
from tieout.plan.groups import Group, groups_of
from tieout.plan.limits import limit_of, move_of
from tieout.plan.lists import lists_of
from tieout.plan.measures import Measures
from tieout.plan.operations import CHANGE_CUES, pairs
from tieout.plan.question import Question
from tieout.plan.timing import Timing, timings
from tieout.program.bound import Bound
from tieout.program.execute import run

_REMAINDER = re.compile(r"^(all )?others?\b|^rest of (the )?world|^thereafter", re.I)
_MOVES = frozenset(
    "drop dropped decline declined decrease decreased fall fell increase increased rise rose jump".split()
)
_OF_PROFIT = re.compile(r"profit|black|red|loss|money", re.I)
_PROFIT = re.compile(r"income|earnings|profit|loss|margin|result", re.I)
_CUES = (
    *CHANGE_CUES,
    "largest",
    "smallest",
    "count",
    "positive",
    "negative",
    "percent",
    "money",
    "minus",
    "without",
    "sum",
    "breakdown",
)


def selections(measures: Measures) -> Iterator[Candidate]:
    question = measures.question
    if question.is_yes_or_no:
        return
    has_a_test = question.cued("rise", "fall", "positive", "negative") or question.limits or question.says("loss")
    counts_rows = question.cued("count") and has_a_test
    is_over_rows = counts_rows or question.cued("largest", "smallest", "without") or question.says("which")
    is_over_rows = is_over_rows or question.lists_several
    is_over_rows = is_over_rows or (question.cued("sum") and question.says("segments", "regions", "categories"))
    lists = lists_of(measures) if is_over_rows or question.cued("sum", "plus") or question.says("where") else []
    groups = (
        groups_of(measures) if is_over_rows or question.cued("breakdown") or _adds_those_that_pass(question) else []
    )
    for group in (*lists, *filter(partial(_may_be_meant, question), groups)):
        # Years may name the members of a schedule, and then are no period.
        is_schedule = sum(name[-4:].isdigit() for name in group.members) > 2
        for timing in timings(measures, None, {} if is_schedule else None):
            yield from _Selector(measures, group, timing).all()


def _adds_those_that_pass(question: Question) -> bool:
    return bool(question.cued("sum") and limit_of(question) and not (question.cued("count") or move_of(question)))


def _may_be_meant(question: Question, group: Group) -> bool:
    """Whether a part is "in the red" is a matter of its profit, though the question names none."""
    is_of_profit = _OF_PROFIT.search(question.words(question.places_of("positive", "negative")))
    return not is_of_profit or bool(_PROFIT.search(group.measure.title))


class _Selector:
    def __init__(self, measures: Measures, group: Group, timing: Timing) -> None:
        self.measures, self.question, self.group, self.timing = measures, measures.question, group, timing
        self.sign = "<" if self.question.cued("fall", "negative") or self.question.says("under", "loss") else ">"

    def all(self) -> Iterator[Candidate]:
        question, last = self.question, self.timing.last
        now = {name: bound for name, bind in self.group.members.items() if (bound := bind(last))}
        is_listed = self.group.measure.kind == "list"
        if len(now) < max(2, (1 if is_listed else 0.6) * len(self.group.members)):
            return
        if _adds_those_that_pass(question):
            yield from self._total_of_passing(now)
        elif is_listed and (question.cued("plus") or question.places_of("sum") - self.group.measure.explained.keys()):
            yield self._total("total_of_listed", now, *question.places_of("plus"))
        traits = {} if is_listed else self.group.measure.traits
        is_rest = question.cued("without") and traits.get("members_named")
        if is_rest or (question.cued("sum") and traits.get("size_fits", 0) > 0):
            yield self._make("total_of_rest", Bound.call("sum", list(now.values())), [last], "level")
        if question.cued("breakdown") and not question.cued("largest", "smallest", "count", *CHANGE_CUES):
            yield self._make("breakdown", Bound.labelled(now), [last], "level")
        is_of_moves = question.cued("growth") or question.words(question.places_of("rise", "fall")).lower() in _MOVES
        if not is_of_moves or "change" in self.group.measure.title.lower():
            yield from self._extremes(now, [last], "level")
        if (limit := limit_of(question)) and not move_of(question):
            yield self._filter(now, f"{limit[1]} {limit[2]}", [last], limit[0])
        if question.cued("positive", "negative") or question.says("loss"):
            yield self._filter(now, f"{self.sign} 0", [last])
        if question.cued(*CHANGE_CUES) and "change" in self.group.measure.title.lower():
            yield self._filter(now, f"{self.sign} 0", [last])  # the rows are themselves changes
        elif question.cued(*CHANGE_CUES):
            yield from self._changes(now)

    def _total_of_passing(self, values: dict[str, Bound]) -> Iterator[Candidate]:
        """The formula language has no conditional sum, so the rows are tested here."""
        limit, facts = limit_of(self.question), self.measures.books.facts
        assert limit
        question, measure = self.question, self.group.measure
        is_reversed = question.says("not") or question.places_of("without") - measure.explained.keys()
        tests_another_line = measure.kind != "list" and any(
            measure.explained.get(p, 0) < 0.8 for p in question.line_names & question.content
        )
        if is_reversed or tests_another_line:
            return
        place, relation, digits = limit
        with suppress(ProgramError):  # the limit is in another unit
            passing = {
                name: bound
                for name, bound in values.items()
                if run(f"{bound.text} {relation} {digits}", facts, self.question.literals).value
            }
            yield from [self._total("total_of_passing", passing, place)] if passing else ()

    def _total(self, operation: str, values: dict[str, Bound], *also: int) -> Candidate:
        candidate = self._make(operation, Bound.call("sum", list(values.values())), [self.timing.last], "level", *also)
        return replace(
            candidate,
            measure=replace(candidate.measure, title=f"{self.group.measure.title} for {' plus '.join(values)}"),
        )

    def _changes(self, now: dict[str, Bound]) -> Iterator[Candidate]:
        old, new, _ = next(pairs(self.measures, self.timing))
        both = {name: (bound, before) for name, bound in now.items() if (before := self.group.members[name](old))}
        if len(both) > 1:
            for basis, template in (("change", "{} - {}"), ("growth", "growth({}, {})")):
                if basis == "change" and self.question.says("fastest", "slowest", "quickest", "percent", "percentage"):
                    continue
                yield from self._extremes({n: Bound.of(template, *two) for n, two in both.items()}, [old, new], basis)
            limit, move = limit_of(self.question), move_of(self.question)
            if self.question.limits and not (limit and move):
                return
            test = f"{move} {limit[1]} {limit[2]}" if limit else f"{{}} {self.sign} {{}}"
            truths = {name: Bound.of(test, *two) for name, two in both.items()}
            yield self._select(truths, [old, new], "change", *self.question.limits)

    def _extremes(self, values: dict[str, Bound], spans: Sequence[Span], basis: str) -> Iterator[Candidate]:
        values = {
            name: bound
            for name, bound in values.items()
            if self.group.measure.kind == "list" or not _REMAINDER.search(name)
        }
        for kind in (
            () if self.question.says("than") and self.question.cued("rise", "fall") else ("largest", "smallest")
        ):
            if self.question.cued(kind) and len(values) > 1 and not self.question.cued("count"):
                # The largest fall is the smallest change.
                function = "smallest" if basis != "level" and self.question.cued("fall") else kind
                yield self._make(f"{kind}_row", Bound.labelled(values, function), spans, basis)
                if basis == "level":
                    value = Bound.call("max" if kind == "largest" else "min", list(values.values()))
                    yield self._make(f"{kind}_value", value, spans, basis)

    def _filter(self, values: dict[str, Bound], test: str, spans: Sequence[Span], *also: int) -> Candidate:
        truths = {name: Bound.of(f"{{}} {test}", bound) for name, bound in values.items()}
        return self._select(truths, spans, "level", *also)

    def _select(self, truths: dict[str, Bound], spans: Sequence[Span], basis: str, *also: int) -> Candidate:
        if self.question.cued("count"):
            return self._make("count", Bound.call("count", list(truths.values())), spans, basis, *also)
        return self._make("which", Bound.labelled(truths, "which"), spans, basis, *also)

    def _make(self, operation: str, bound: Bound, spans: Sequence[Span], basis: str, *also: int) -> Candidate:
        cues = [kind for kind in _CUES if basis != "level" or kind != "growth"]
        used = (
            (self.timing.places_of(*spans) or frozenset(self.question.whens))
            | self.question.places_of(*cues)
            | set(also)
        )
        traits = {**self.timing.traits, f"by_{basis}": 1}
        return Candidate(operation, self.group.measure, bound, tuple(spans), (self.measures.linker,), used, traits)
