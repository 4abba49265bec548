"""What may be done with a measure over time: read it, compare it, sum it, or put a yes-or-no question to it."""

import json
from collections.abc import Iterator, Sequence

from tieout.core.errors import ProgramError
from tieout.core.period import Span
from tieout.plan.candidate import Candidate
from tieout.plan.measures import Measure, Measures
from tieout.plan.timing import Timing
from tieout.program.execute import run
from tieout.program.metrics import METRICS
from tieout.program.series import Bound

MOST_PERIODS = 12
STEADY_POINTS = 2
_SHORTFALLS = "loss losses deficit burn outflow used expense cost costs charge charges spending payments".split()
CHANGE_CUES = ("rise", "fall", "change", "yearly", "sequential", "growth", "points", "versus")


def labelled(entries: dict[str, Bound], function: str = "") -> Bound:
    keys = (json.dumps(label, ensure_ascii=False).replace("{", "{{").replace("}", "}}") for label in entries)
    return Bound.of(f"{function}({{{{{', '.join(f'{key}: {{}}' for key in keys)}}}}})", *entries.values())


def growth_of(measure: Measure, span: Span) -> Bound | None:
    """Since the same period a year earlier."""
    now, before = (measure.unsigned().bind(each) for each in (span, span.earlier(4)))
    return now and before and Bound.of("growth({}, {})", now, before)


def pairs(measures: Measures, timing: Timing) -> Iterator[tuple[Span, Span, dict[str, float]]]:
    """The earlier and the later period of a comparison."""
    spans, last = timing.spans, timing.last
    if len(spans) > 1:
        yield spans[0], last, {}
    elif measures.question.cued("sequential"):
        yield last.earlier(1), last, {}
    else:
        yield last.earlier(4 * (timing.years or 1)), last, {"implied_base": 1}
        if last.quarter != 4 and not measures.question.cued("yearly"):
            is_to_date = last.quarters == last.quarter
            yield Span.of(last.year - 1).closing, last, {"implied_base": 2, "from_own_start": is_to_date}


class Operations:
    def __init__(self, measures: Measures, measure: Measure, timing: Timing) -> None:
        self.measures, self.question, self.measure, self.timing = measures, measures.question, measure, timing

    def cued(self, *kinds: str) -> bool:
        """A cue that is one of the measure's own words, as in "weighted average shares", asks for nothing more."""
        explained = self.measure.explained
        return any(explained.get(cue.places.start, 0) < 0.8 for cue in self.question.cued(*kinds))

    def all(self) -> Iterator[Candidate]:
        if self.question.is_yes_or_no:
            yield from self._tests()
            return
        if self.measure.kind == "versus" and self.question.says("or"):
            yield from self._choices()
            return
        yield from self._levels()
        if self.cued(*CHANGE_CUES, "compound", "trend") or len(self.timing.spans) > 1:
            yield from self._changes()
        yield from self._over_periods()

    def _choices(self) -> Iterator[Candidate]:
        last, is_of_growth = self.timing.last, self.cued("growth") or self.question.says("faster")
        bounds = {side.title: growth_of(side, last) if is_of_growth else side.bind(last) for side in self.measure.sides}
        entries = {title: bound for title, bound in bounds.items() if bound}
        kind = "largest" if self.cued("largest") else "smallest"
        if len(entries) == 2:
            yield self._candidate(f"{kind}_side", labelled(entries, kind), [last], [kind, *CHANGE_CUES], {})

    def _levels(self) -> Iterator[Candidate]:
        for span in self.timing.spans:
            yield from self._make("level", "{}", [span])
            if self.cued("run_rate") and span.quarters in (1, 2):
                yield from self._make("run_rate", f"{{}} * {4 // span.quarters}", [span], "run_rate")

    def _changes(self) -> Iterator[Candidate]:
        for old, new, traits in pairs(self.measures, self.timing):
            spans = [old, new]
            cues = [*CHANGE_CUES, *["closing"] * (traits.get("implied_base") == 2)]
            # "Growth", or a bare "y/y", is a rate unless the question says otherwise.
            is_size = self.cued("money", "points") or self.question.says("much", "many")
            is_bare = not self.cued("rise", "fall", "change") and "margin" not in self.measure.title
            in_size = [cue for cue in cues if is_size or cue not in ("growth", *["yearly", "sequential"] * is_bare)]
            yield from self._make("change", "{1} - {0}", spans, *in_size, "money", traits=traits)
            yield from self._make("growth", "growth({1}, {0})", spans, *cues, "percent", traits=traits)
            if self._are_losses(spans):
                yield from self._make("growth", "growth(-{1}, -{0})", spans, *CHANGE_CUES, "percent", traits=traits)
            if self.cued("multiple") and not self.question.says("ratio"):
                yield from self._make("multiple", "{1} / {0}", spans, *CHANGE_CUES, "multiple", traits=traits)
            if (self.cued("compound") or (self.cued("average") and self.cued("growth"))) and new.last - old.last >= 4:
                template = f"cagr({{1}}, {{0}}, {(new.last - old.last) / 4:g})"
                yield from self._make("cagr", template, spans, *CHANGE_CUES, "compound", "percent", "average")

    def _are_losses(self, spans: Sequence[Span]) -> bool:
        """Both figures are negative, and the question speaks of their size."""
        if not self.question.says(*_SHORTFALLS):
            return False
        bounds = [bound for span in spans if (bound := self.measure.bind(span))]
        try:
            test = f"{Bound.call('max', bounds).text} < 0"
            return run(test, self.measures.books.facts, self.question.literals).value is True
        except ProgramError:
            return False

    def _over_periods(self) -> Iterator[Candidate]:
        spans = self.timing.each()
        picks_a_period = self.cued("largest", "smallest") and self.question.says("year", "when", "ever")
        if len(spans) == 1 and (self.cued("trend") or picks_a_period):
            spans = [span for back in (8, 4, 0) if self.measure.bind(span := self.timing.last.earlier(back))]
        elif len(spans) == 1 and self.cued("average"):
            yield from self._make(
                "average", "average({}, {})", [spans[0].earlier(spans[0].quarters).closing, spans[0]], "average"
            )
        if not 1 < len(spans) <= MOST_PERIODS or len({span.quarters for span in spans}) > 1:
            return
        slots = ", ".join(["{}"] * len(spans))
        if self.cued("average"):
            yield from self._make("average", f"average({slots})", spans, "average")
        yield from self._make("total", f"sum({slots})", spans, "sum", "plus")
        bounds = {str(span): bound for span in spans if (bound := self.measure.bind(span))}
        if len(bounds) < len(spans):
            return
        if self.cued("count"):
            limit = next((f"{amount.value:f}" for amount in self.question.limits.values()), "0")
            test = f"{{}} {'<' if self.cued('fall', 'negative') else '>'} {limit}"
            counted = Bound.call("count", [Bound.of(test, bound) for bound in bounds.values()])
            yield self._candidate(
                "count_periods", counted, spans, ["count", "positive", "negative", "rise", "fall"], {}
            )
        yield self._candidate("series", labelled(bounds), spans, ["trend"], {})
        for kind in ("largest", "smallest"):
            if self.cued(kind) and self.question.says("which", "when", "year", "quarter"):
                yield self._candidate(f"{kind}_period", labelled(bounds, kind), spans, [kind, "rise", "fall"], {})
            if self.cued(kind):
                yield from self._make(f"{kind}_value", f"{'max' if kind == 'largest' else 'min'}({slots})", spans, kind)

    def _tests(self) -> Iterator[Candidate]:
        question, last = self.question, self.timing.last
        sign = "<" if self.cued("fall", "negative") or question.says("under") else ">"
        limits = question.limits
        cues = *CHANGE_CUES, "positive", "negative", "largest", "smallest", "multiple", "over", "minus"
        if self.measure.kind == "versus":
            left, right = (side.bind(last) for side in self.measure.sides)
            if question.cued("growth") or question.says("faster", "slower", "outgrow"):
                left, right = (growth_of(side, last) for side in self.measure.sides)
            if left and right:
                yield self._candidate("exceeds", Bound.of(f"{{}} {sign} {{}}", left, right), [last], cues, {})
            return
        if self.cued("steady"):
            limit = next((f"{amount.value:f}" for amount in limits.values()), STEADY_POINTS)
            template = f"max(abs({{1}} - {{0}}), abs({{2}} - {{1}})) <= {limit}"
            yield from self._make(
                "steady", template, [last.earlier(8), last.earlier(4), last], "steady", *cues, also=limits
            )
            return
        for place, amount in limits.items():
            relation = ">=" if question.says("least") else sign
            yield from self._make("threshold", f"{{}} {relation} {amount.value:f}", [last], *cues, also=[place])
            for old, new, traits in pairs(self.measures, self.timing) if amount.unit == "percent" else ():
                template = f"growth({{1}}, {{0}}) {relation} {amount.value:f}"
                yield from self._make("growth_threshold", template, [old, new], *cues, traits=traits, also=[place])
        metric = METRICS.get(self.measure.name or "")
        if metric and metric.judgement and not limits and not self.cued("rise", "fall", "change"):
            yield from self._make("judgement", f"{{}} > {metric.judgement.threshold}", [last], "growth")
            if not (limits or self.cued(*CHANGE_CUES, "positive", "negative")):
                return
        if self.cued("double"):
            old, new, traits = next(pairs(self.measures, self.timing))
            yield from self._make("direction", "{1} >= 2 * {0}", [old, new], "double", *cues, traits=traits)
        elif self.cued(*CHANGE_CUES):
            relation = sign if self.cued("rise", "fall", "growth") else "!="
            for old, new, traits in pairs(self.measures, self.timing):
                first = next(iter(self.timing.named.values()), new)
                is_reversed = first == old and question.says("than")
                template = f" {relation} ".join(("{0}", "{1}") if is_reversed else ("{1}", "{0}"))
                traits |= {"reversed": 1} if is_reversed else {}
                yield from self._make("direction", template, [old, new], *cues, traits=traits)
        yield from self._make("sign", f"{{}} {'<' if self.cued('negative') else '>'} 0", [last], "positive", "negative")

    def _make(
        self,
        operation: str,
        template: str,
        spans: Sequence[Span],
        *cues: str,
        traits: dict[str, float] | None = None,
        also: Sequence[int] | dict[int, object] = (),
    ) -> Iterator[Candidate]:
        measure = self.measure if operation == "level" else self.measure.unsigned()
        bounds = [bound for span in spans if (bound := measure.bind(span))]
        if len({bound.text for bound in bounds}) == len(spans):
            if len(spans) > 1:
                title = measure.title if len(measure.title) < 40 else "figure"
                bounds = [bound.named(f"{title} in {span}") for bound, span in zip(bounds, spans, strict=True)]
            yield self._candidate(operation, Bound.of(template, *bounds), spans, cues, traits or {}, frozenset(also))

    def _candidate(
        self,
        operation: str,
        bound: Bound,
        spans: Sequence[Span],
        cues: Sequence[str],
        traits: dict[str, float],
        also: frozenset[int] = frozenset(),
    ) -> Candidate:
        used = self.timing.places_of(*spans) | self.question.places_of(*cues) | also
        ignores_years = float(bool(self.timing.years) and len(spans) == 1)
        traits = {**self.timing.traits, **traits, "ignores_years": ignores_years, "is_range": self.timing.is_range}
        return Candidate(operation, self.measure, bound, tuple(spans), (self.measures.linker,), used, traits)
