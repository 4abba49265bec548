"""Programs over a set of rows: which is largest, which fell, how many did, and what the rest add up to."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.period import Span
from tieout.plan.candidate import Candidate
from tieout.plan.groups import Group, groups_of
from tieout.plan.measures import Measures
from tieout.plan.operations import CHANGE_CUES, labelled, pairs
from tieout.plan.timing import Timing, timings
from tieout.program.series import Bound

_REMAINDER = re.compile(r"^(all )?others?\b|^rest of (the )?world|^thereafter", re.I)
_CUES = (*CHANGE_CUES, "largest", "smallest", "count", "positive", "negative", "percent", "money", "minus", "without")


def selections(measures: Measures) -> Iterator[Candidate]:
    question = measures.question
    counts_rows = question.cued("count") and question.cued("rise", "fall", "positive", "negative")
    is_over_rows = counts_rows or question.cued("largest", "smallest", "without") or question.says("which")
    if is_over_rows and not question.is_yes_or_no:
        for group in groups_of(measures):
            for timing in timings(measures, None):
                yield from _Selector(measures, group, timing).all()


class _Selector:
    def __init__(self, measures: Measures, group: Group, timing: Timing) -> None:
        self.measures, self.question, self.group, self.timing = measures, measures.question, group, timing
        self.sign = "<" if self.question.cued("fall", "negative") or self.question.says("under", "loss") else ">"

    def all(self) -> Iterator[Candidate]:
        question, last = self.question, self.timing.last
        now = {name: bound for name, bind in self.group.members.items() if (bound := bind(last))}
        if len(now) < max(2, 0.6 * len(self.group.members)):
            return
        if question.cued("without") and self.group.measure.traits["members_named"]:
            yield self._make("total_of_rest", Bound.call("sum", list(now.values())), [last], "level")
        yield from self._extremes(now, [last], "level")
        for place, token in enumerate(question.tokens):
            if token.amount:
                yield self._filter(now, f"{token.amount.value:f}", [last], place)
        if question.cued("positive", "negative") or question.says("loss"):
            yield self._filter(now, "0", [last])
        if question.cued(*CHANGE_CUES):
            yield from self._changes(now)

    def _changes(self, now: dict[str, Bound]) -> Iterator[Candidate]:
        old, new, _ = next(pairs(self.measures, self.timing))
        both = {name: (bound, before) for name, bound in now.items() if (before := self.group.members[name](old))}
        if len(both) > 1:
            for basis, template in (("change", "{} - {}"), ("growth", "growth({}, {})")):
                yield from self._extremes({n: Bound.of(template, *two) for n, two in both.items()}, [old, new], basis)
            truths = {name: Bound.of(f"{{}} {self.sign} {{}}", *two) for name, two in both.items()}
            yield self._select(truths, [old, new], "change")

    def _extremes(self, values: dict[str, Bound], spans: Sequence[Span], basis: str) -> Iterator[Candidate]:
        values = {name: bound for name, bound in values.items() if not _REMAINDER.search(name)}
        for kind in ("largest", "smallest"):
            if self.question.cued(kind) and len(values) > 1 and not self.question.cued("count"):
                # The largest fall is the smallest change.
                function = "smallest" if basis != "level" and self.question.cued("fall") else kind
                yield self._make(f"{kind}_row", labelled(values, function), spans, basis)
                if basis == "level":
                    value = Bound.call("max" if kind == "largest" else "min", list(values.values()))
                    yield self._make(f"{kind}_value", value, spans, basis)

    def _filter(self, values: dict[str, Bound], limit: str, spans: Sequence[Span], *also: int) -> Candidate:
        truths = {name: Bound.of(f"{{}} {self.sign} {limit}", bound) for name, bound in values.items()}
        return self._select(truths, spans, "level", *also)

    def _select(self, truths: dict[str, Bound], spans: Sequence[Span], basis: str, *also: int) -> Candidate:
        if self.question.cued("count"):
            return self._make("count", Bound.call("count", list(truths.values())), spans, basis, *also)
        return self._make("which", labelled(truths, "which"), spans, basis, *also)

    def _make(self, operation: str, bound: Bound, spans: Sequence[Span], basis: str, *also: int) -> Candidate:
        cues = [kind for kind in _CUES if basis != "level" or kind != "growth"]
        used = self.timing.places_of(*spans) | self.question.places_of(*cues) | set(also)
        traits = {**self.timing.traits, f"by_{basis}": 1}
        return Candidate(operation, self.group.measure, bound, tuple(spans), (self.measures.linker,), used, traits)
