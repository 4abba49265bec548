"""One metric of one company, across periods. What its words mean is settled once, for the whole row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from statistics import fmean

from tieout.answer import declining
from tieout.answer.asking import least_confidence
from tieout.answer.computed import computed
from tieout.answer.wording import possessive
from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.books.comparing import break_among, on_one_basis
from tieout.books.namesakes import own_figure_notes
from tieout.core.errors import ProgramError
from tieout.core.metric_table import TableCell, TableRow
from tieout.core.period import QUARTER_END_SLACK_DAYS, Span
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.plan.candidate import Candidate
from tieout.plan.features import features_of
from tieout.plan.gravity import shipped_gravity
from tieout.plan.market import is_market_measure
from tieout.plan.planner import Plan, Planner
from tieout.plan.question import Question
from tieout.plan.vetoes import check_meaning
from tieout.program.bound import Bound, unwrapped
from tieout.program.constraints import check
from tieout.program.definitions import find
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale
from tieout.reports.periods import column_of, is_reported, label_of, latest_printed

MOST_PROBES = 4  # periods in which the planner is asked what the words mean
_TEMPLATES = {"level": "{0}", "change": "{1} - {0}", "growth": "growth({1}, {0})"}
_DECIMALS = {"percent": 1, "ratio": 2, "days": 1}


def filled_cell(result: Result, books: Books, notes: Sequence[str], scale: int) -> TableCell | None:
    """None where the result is not one figure."""
    if not isinstance(quantity := result.value, Quantity):
        return None
    answer = computed(result, [books], "", 0, notes)
    return TableCell(
        value=quantity.value,
        unit=quantity.unit,
        text=spell(quantity, Style(scale, _DECIMALS.get(quantity.unit or ""))),
        derived=any(note.startswith("The figures for ") and " are derived" in note for note in notes),
        program=answer.program,
        steps=answer.steps,
        notes=answer.notes,
        citations=answer.citations,
    )


@dataclass(frozen=True, slots=True)
class _Outcome:
    """A reading's result for one period, or why it has none, where that is known."""

    result: Result | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""


class Row:
    def __init__(self, planner: Planner, company: Company, question: Question) -> None:
        self.planner, self.company, self.question = planner, company, question
        self.books = planner.index_of(company).books
        self.least = least_confidence(None)
        self.plan = cache(self._plan)

    def across(self, metric: str, spans: Sequence[Span]) -> TableRow:
        if is_market_measure(metric):
            # A filing's nearest row is an option's price, or a yield assumed in valuing one.
            reason = f"{metric} comes from the market, of which tieout has no history: `tieout ask` gives today's."
            return TableRow(metric=metric, measure=None, cells=(TableCell(reason=reason),) * len(spans))
        reading = self._reading(spans)
        outcomes = {span: self._filled(reading, span) if reading else _Outcome() for span in spans}
        if reading and reading.operation == "level":
            outcomes |= dict(self._breaks(outcomes))
        scale = min((common_scale(each.result) for each in outcomes.values() if each.result), default=0)
        cells = tuple(self._cell(outcomes[span], span, reading, scale) for span in spans)
        return TableRow(metric=metric, measure=_title(reading) if reading else None, cells=cells)

    def _breaks(self, outcomes: dict[Span, _Outcome]) -> Iterator[tuple[Span, _Outcome]]:
        """Each figure that is on another basis than the one before it, with a note that says so."""
        filled = [(span, each.result.facts) for span, each in sorted(outcomes.items()) if each.result]
        for (before, earlier), (span, later) in pairwise(filled):
            if recast := break_among((*earlier.values(), *later.values()), self.books):
                note = f"Break in the series: {before} and {span} are not on one basis. For {recast.span}, {recast}."
                yield span, replace(outcomes[span], notes=(note, *outcomes[span].notes))

    def _reading(self, spans: Sequence[Span]) -> Candidate | None:
        """The latest reports are always consulted, as a period that lacks the right row tempts with a wrong one."""
        reported = [span for span in spans if is_reported(span, self.books)] or spans
        reported = sorted(reported, key=lambda span: (self.books.reaches(span), span), reverse=True)
        probes = list(dict.fromkeys([*latest_printed(self.books), *reported]))[:MOST_PROBES]
        if named := next(self._named(probes, spans), None):
            return named
        readings = [each for each in map(self._asked, probes) if each and self._support(each, probes) >= self.least]
        return max(readings, key=lambda each: sum(bool(self._outcome(each, s).result) for s in spans), default=None)

    def _named(self, probes: Sequence[Span], spans: Sequence[Span]) -> Iterator[Candidate]:
        """The exact name of a line or metric needs no ranker to vouch for it."""
        symbol = find(self.question.text, self.planner.metrics)
        line = self.books.lines.get(symbol or "")
        having = [span for span in spans if line and line.at(span)]
        for plan in map(self.plan, [*probes, *having[:1]] if symbol else ()):
            for candidate in (trial.candidate for trial in (*plan.trials, plan.best) if trial):
                if (candidate.operation, candidate.measure.kind, candidate.measure.name) == ("level", "name", symbol):
                    yield candidate

    def _support(self, reading: Candidate, probes: Sequence[Span]) -> float:
        """The planner's mean confidence in a reading, over the periods in which it could have chosen it."""
        results = {span: result for span in probes if (result := self._outcome(reading, span).result)}
        return fmean(
            [self.plan(span).confidence * self._is_chosen(each, span) for span, each in results.items()] or [0]
        )

    def _plan(self, span: Span) -> Plan:
        entries = self.company.entries
        return self.planner.plan(self.planner.read(f"{self.question.text} in {label_of(span)}", (), entries), entries)

    def _is_chosen(self, result: Result, span: Span) -> bool:
        best = self.plan(span).best
        return bool(best and best.result and best.result.value == result.value)

    def _asked(self, span: Span) -> Candidate | None:
        """The program that would answer the question, if it is one that carries over to other periods."""
        plan = self.plan(span)
        if not (plan.best and plan.best.result) or plan.confidence < self.least or self._objection(plan):
            return None
        if features_of([plan.best], shipped_gravity())[0]["open_cues"]:
            return None  # it leaves a word such as "growth" or "excluding" unanswered
        candidate = plan.best.candidate
        is_for_span = candidate.spans[-1] == span and len({each.quarters for each in candidate.spans}) == 1
        return candidate if candidate.operation in _TEMPLATES and is_for_span else None

    def _objection(self, plan: Plan) -> str | None:
        if not (plan.best and plan.best.result):
            return None
        missed = plan.question.words(plan.best.candidate.missed)
        for token in self.question.tokens:
            if token.companies and self.company not in token.companies and token.text.split()[0] in missed:
                return f"The metric names another company, {token.text}."
        return declining.stranger(plan, False) or declining.wrong_currency(plan.question, plan.best.result.value)

    def _filled(self, reading: Candidate, span: Span) -> _Outcome:
        """A row of the same name in another table, such as last year's, may have a period that the reading lacks."""
        outcome = self._outcome(reading, span)
        twin = None if outcome.result else self._asked(span)
        return self._outcome(twin, span) if twin and _title(twin) == _title(reading) else outcome

    def _outcome(self, reading: Candidate, span: Span) -> _Outcome:
        measure = reading.measure if reading.operation == "level" else reading.measure.unsigned()
        spans = [span.earlier(reading.spans[-1].last - each.last) for each in reading.spans]
        bounds = [bound for each in spans if (bound := measure.bind(each))]
        if len({bound.text for bound in bounds}) < len(spans):
            lacks_base = len(bounds) == 1 and measure.bind(span)
            return _Outcome(problem=f"{self._lack(measure.title, spans[0])}, to compare with." if lacks_base else "")
        if len(spans) > 1:
            bounds = [bound.named(f"{measure.title} in {each}") for bound, each in zip(bounds, spans, strict=True)]
        bound = Bound.of(_TEMPLATES[reading.operation], *bounds)
        try:
            bound = on_one_basis(bound, self.books)
            literals = reading.question.literals | self.planner.metrics.literals
            result = run(unwrapped(bound.text), self.books.facts, literals)
            check(result)
            check_meaning(reading, result)
        except ProgramError as error:
            return _Outcome(problem=str(error))
        # An undated number, or one in a sentence, would fit any period that ends with its report.
        is_loose = any(fact.origin != "table" or fact.end is None for fact in result.facts.values())
        if is_loose and measure.kind != "name" and not (self._asked(span) and self._is_chosen(result, span)):
            return _Outcome()
        is_metric = (reading.operation, measure.kind) == ("level", "name")
        own = own_figure_notes(measure.metric, span, result, self.books) if measure.metric and is_metric else []
        return self._dated(_Outcome(result, (*bound.notes, *own)), result, span)

    def _dated(self, outcome: _Outcome, result: Result, span: Span) -> _Outcome:
        """A count of shares or staff has a date of its own. One from well before the period's end is not its figure."""
        days = [fact.end for fact in result.facts.values() if fact.end and not fact.start and fact.origin != "table"]
        if not days:
            return outcome
        day, end = max(days), column_of(span, self.books).end
        if (end - day).days > QUARTER_END_SLACK_DAYS:
            return _Outcome(problem=f"The nearest figure for {span} is as of {day}, well before its end.")
        notes = [f"A figure for {span} is as of {day}, after its end."] if day > end else []
        return _Outcome(result, (*outcome.notes, *notes))

    def _cell(self, outcome: _Outcome, span: Span, reading: Candidate | None, scale: int) -> TableCell:
        filled = outcome.result and filled_cell(outcome.result, self.books, outcome.notes, scale)
        return filled or TableCell(reason=outcome.problem or self._reason(span, reading))

    def _reason(self, span: Span, reading: Candidate | None) -> str:
        plan = self.plan(span)
        is_answered = bool(plan.best and plan.best.result) and plan.confidence >= self.least
        if reading is None and is_answered:
            return self._objection(plan) or "The words do not name one figure in every period: name a row or a metric."
        declined = "" if is_answered else declining.unanswered(plan, False).text
        if reading is None or (declined and not is_reported(span, self.books)):
            return declined
        measure = reading.measure
        lack = self._lack(measure.title, span)
        if (line := LINES.get(measure.name or "")) and not (line.balance or line.additive or line.unit == "count"):
            return f"{lack}, and it does not add up over periods, so it cannot be derived."
        if measure.kind != "name" and (other := self._asked(span)):
            return f"{lack}. The nearest, {_title(other)}, is not known to be the same."
        return declined if declined.startswith(lack) else f"{lack}."  # a refusal may go on to name the missing lines

    def _lack(self, title: str, span: Span) -> str:
        whose = f"{possessive(self.books)} filings do" if self.books.company else "The document does"
        return f"{whose} not state {title} for {span}"


def _title(reading: Candidate) -> str:
    if reading.operation == "level":
        return reading.measure.title
    lag = reading.spans[-1].last - reading.spans[0].last
    since = {1: "on the quarter before", 4: "on the year before"}.get(lag, f"over {lag} quarters")
    return f"{reading.operation} in {reading.measure.title}, {since}"
