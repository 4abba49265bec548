"""What may be done with a measure over time: read it, compare it, sum it, or choose among its periods."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.errors import ProgramError
from tieout.core.period import Span
from tieout.plan.candidate import Candidate
from tieout.plan.limits import limit_of
from tieout.plan.measures import Measure, Measures
from tieout.plan.timing import Timing
from tieout.program.bound import Bound
from tieout.program.execute import run

MOST_PERIODS = 12
_SHORTFALLS = "loss losses deficit burn outflow used expense cost costs charge charges spending payments".split()
_OF_WORTH = "improve improved improving better best worse worst worsen worsened deteriorate deteriorated".split()
_BY_SIZE = ("direction", "threshold", "largest_period", "smallest_period", "largest_value", "smallest_value")
_PERIOD_WORDS = ("year", "quarter", "period", "prior", "previous", "last")
CHANGE_CUES = ("rise", "fall", "change", "yearly", "sequential", "growth", "points", "versus", "since")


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
        if self.measure.kind == "versus" and self.question.says("or"):
            yield from self._choices()
            return
        yield from self._levels()
        # "Claims against it" compares nothing, while "against the prior quarter" does.
        cues = {*CHANGE_CUES, "compound", "trend"} - (set() if self.question.says(*_PERIOD_WORDS) else {"versus"})
        if self.cued(*cues) or len(self.timing.spans) > 1:
            yield from self._changes()
        yield from self._over_periods()

    def _choices(self) -> Iterator[Candidate]:
        last, is_of_growth = self.timing.last, self.cued("growth") or self.question.says("faster")
        bounds = {side.title: growth_of(side, last) if is_of_growth else side.bind(last) for side in self.measure.sides}
        entries = {title: bound for title, bound in bounds.items() if bound}
        kind = "largest" if self.cued("largest") else "smallest"
        if len(entries) == 2:
            yield self._candidate(f"{kind}_side", Bound.labelled(entries, kind), [last], [kind, *CHANGE_CUES], {})

    def _levels(self) -> Iterator[Candidate]:
        for span in self.timing.spans:
            yield from self._make("level", "{}", [span])
            if self.cued("run_rate") and span.quarters in (1, 2):
                yield from self._make("run_rate", f"{{}} * {4 // span.quarters}", [span], "run_rate")
            for kind, count in (("per_quarter", span.quarters), ("per_month", 3 * span.quarters)):
                if self.cued(kind) and 1 < count <= 12:
                    yield from self._make(kind, f"{{}} / {count}", [span], kind, "average", "sum")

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
        if self.cued("sum", "plus") or self.timing.is_range or self.timing.years:
            yield from list(self._make("total", f"sum({slots})", spans, "sum", "plus", "since")) or self._whole(spans)
        bounds = {str(span): bound for span in spans if (bound := self.measure.bind(span))}
        if len(bounds) == len(spans):
            if "how many of" not in self.question.text.lower():
                yield self._candidate("series", Bound.labelled(bounds), spans, ["trend"], {})
            yield from self._among_periods(bounds, spans)

    def _whole(self, spans: Sequence[Span]) -> Iterator[Candidate]:
        """Two quarters that are not printed may still be known together, as a half year."""
        if all(new.last - new.quarters == old.last for old, new in pairwise(spans)):
            whole = Span(spans[-1].last, sum(span.quarters for span in spans))
            if bound := self.measure.unsigned().bind(whole):
                yield self._candidate("total", bound, spans, ["sum", "plus"], {})

    def _among_periods(self, bounds: dict[str, Bound], spans: Sequence[Span]) -> Iterator[Candidate]:
        if self.question.says("increase", "growth", "drop", "decline", "decrease", "fall", "rise", "change", "jump"):
            return  # it ranks the moves between periods, not the periods
        sizes = {period: Bound.of(self._sized("{}", spans), bound) for period, bound in bounds.items()}
        if self.cued("count"):
            is_below = self.cued("negative") or self.question.says("loss", "losses", "deficit", "outflow")
            _, relation, digits = limit_of(self.question) or (0, "<" if is_below else ">", "0")
            counted = Bound.call("count", [Bound.of(f"{{}} {relation} {digits}", bound) for bound in bounds.values()])
            yield self._candidate(
                "count_periods", counted, spans, ["count", "positive", "negative", "rise", "fall"], {}
            )
        for kind in (kind for kind in ("largest", "smallest") if self.cued(kind)):
            if self.question.says("which", "when", "year", "quarter"):
                yield self._candidate(f"{kind}_period", Bound.labelled(sizes, kind), spans, [kind, "rise", "fall"], {})
            extreme = Bound.call("max" if kind == "largest" else "min", list(sizes.values()))
            yield self._candidate(f"{kind}_value", extreme, spans, [kind], {})

    def _sized(self, slot: str, spans: Sequence[Span]) -> str:
        return f"abs({slot})" if self._goes_by_size(spans) else slot

    def _goes_by_size(self, spans: Sequence[Span]) -> bool:
        """A "larger loss" is a more negative figure. So is a "worse" one, which is also a lower figure."""
        return not self.question.says(*_OF_WORTH) and self._are_losses(spans)

    def _make(
        self,
        operation: str,
        template: str,
        spans: Sequence[Span],
        *cues: str,
        traits: dict[str, float] | None = None,
        also: Iterable[int] = (),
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
        measure = self.measure
        if operation in _BY_SIZE and self._goes_by_size(spans):
            measure = replace(measure, title=f"negative {measure.title}")
        return Candidate(operation, measure, bound, tuple(spans), (self.measures.linker,), used, traits)
