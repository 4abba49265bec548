"""One metric of one company, across periods. What its words mean is settled once, for the whole row."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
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
from tieout.language.query import Parse
from tieout.ledger.lines import LINES
from tieout.plan.market import is_market_measure
from tieout.program.bound import unwrapped
from tieout.program.constraints import check, check_divisors
from tieout.program.definitions import find
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.metrics import Metrics
from tieout.program.steps import common_scale
from tieout.program.syntax import numbers_in
from tieout.reports.periods import column_of, is_reported, label_of, latest_printed
from tieout.resolve.asked import is_same_figure
from tieout.resolve.figures import Figure
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.measure import Measure
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import NoCompanyError

MOST_PROBES = 4  # periods in which the interpreter is asked what the words mean
NO_ONE_FIGURE = "The words do not name one figure in every period: name a row or a metric."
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


def exact_name(words: str, metrics: Metrics) -> str | None:
    """The line, metric or definition that they are. A built-in growth is left to a query, which knows its two ends."""
    name = find(words, metrics)
    metric = None if metrics.is_house(name) or "_" in words else metrics.get(name or "")
    return None if metric and ast.unparse(metric.formula).startswith("growth(") else name


@dataclass(frozen=True, slots=True)
class _Outcome:
    """A figure's result for one period, or why it has none, where that is known."""

    result: Result | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""


class Row:
    def __init__(self, interpreter: Interpreter, company: Company, metric: str, parses: Sequence[Parse]) -> None:
        self.interpreter, self.company, self.metric, self.parses = interpreter, company, metric, parses
        self.resolver, self.books = interpreter.resolver_of(company), interpreter.books_of(company)
        self.least = least_confidence(None)
        self.understood = cache(self._understood)

    def across(self, spans: Sequence[Span]) -> TableRow:
        if is_market_measure(self.metric):
            # A filing's nearest row is an option's price, or a yield assumed in valuing one.
            reason = f"{self.metric} comes from the market, of which tieout has no history: `tieout ask` gives today's."
            return TableRow(metric=self.metric, measure=None, cells=(TableCell(reason=reason),) * len(spans))
        figure = self._meant(spans)
        outcomes = {span: self._filled(figure, span) if figure else _Outcome() for span in spans}
        if figure and not figure.since:
            outcomes |= dict(self._breaks(outcomes))
        scale = min((common_scale(each.result) for each in outcomes.values() if each.result), default=0)
        cells = tuple(self._cell(outcomes[span], span, figure, scale) for span in spans)
        return TableRow(metric=self.metric, measure=_title(figure) if figure else None, cells=cells)

    def _breaks(self, outcomes: dict[Span, _Outcome]) -> Iterator[tuple[Span, _Outcome]]:
        """Each figure that is on another basis than the one before it, with a note that says so."""
        filled = [(span, each.result.facts) for span, each in sorted(outcomes.items()) if each.result]
        for (before, earlier), (span, later) in pairwise(filled):
            if recast := break_among((*earlier.values(), *later.values()), self.books):
                note = f"Break in the series: {before} and {span} are not on one basis. For {recast.span}, {recast}."
                yield span, replace(outcomes[span], notes=(note, *outcomes[span].notes))

    def _meant(self, spans: Sequence[Span]) -> Figure | None:
        """The latest reports are always consulted, as a period that lacks the right row tempts with a wrong one."""
        reported = [span for span in spans if is_reported(span, self.books)] or spans
        reported = sorted(reported, key=lambda span: (self.books.reaches(span), span), reverse=True)
        probes = list(dict.fromkeys([*latest_printed(self.books), *reported]))[:MOST_PROBES]
        if name := exact_name(self.metric, self.interpreter.metrics):
            measure = Measure(self.interpreter.metrics.title_of(name), partial(self.resolver.named, name), name=name)
            if span := next(filter(measure.bind, (*probes, *spans)), None):
                return Figure(measure, span, 1, self.books)
        figures = [each for each in map(self._asked, probes) if each and self._support(each, probes) >= self.least]
        return max(figures, key=lambda each: sum(bool(self._outcome(each, s).result) for s in spans), default=None)

    def _understood(self, span: Span) -> Understanding:
        """The words, as a question about one period."""
        label = label_of(span)
        queries = (replace(each.query, settings=(*each.query.settings, ("at", label))) for each in self.parses)
        dated = [replace(parse, query=query) for parse, query in zip(self.parses, queries, strict=True)]
        return self.interpreter.ranked(dated, [f"{self.metric} in {label}"], self.company.entries)

    def _asked(self, span: Span) -> Figure | None:
        """What `ask` would answer with, if that is one figure of that period."""
        best = (understanding := self.understood(span)).best
        if best is None or best.confidence < self.least or declining.wrong_currency(understanding):
            return None
        figure = best.program.figures[0]
        is_one_figure = isinstance(best.result.value, Quantity) and not best.program.labels
        return figure if is_one_figure and figure.span.last == span.last else None

    def _support(self, figure: Figure, probes: Sequence[Span]) -> float:
        """The mean confidence in a figure, over the periods in which it could have been the answer."""
        results = {span: result for span in probes if (result := self._outcome(figure, span).result)}
        return fmean([self._confidence(result, span) for span, result in results.items()] or [0])

    def _confidence(self, result: Result, span: Span) -> float:
        readings = self.understood(span).readings
        return next((each.confidence for each in readings if is_same_figure(each.result, result)), 0)

    def _filled(self, figure: Figure, span: Span) -> _Outcome:
        """A row of the same name in another table, such as last year's, may have a period that the figure lacks."""
        outcome = self._outcome(figure, span)
        twin = None if outcome.result else self._asked(span)
        return self._outcome(twin, span) if twin and _title(twin) == _title(figure) else outcome

    def _outcome(self, figure: Figure, span: Span) -> _Outcome:
        measure = figure.measure
        if not (measure.item or measure.name) and figure.span.quarters not in (0, span.quarters):
            return _Outcome()  # the periods inside a calculation were settled for one length
        if (bound := measure.bind(span)) is None:
            if not (figure.level and figure.since and figure.level.measure.bind(span)):
                return _Outcome()
            base = span.earlier(figure.span.last - figure.since.last)
            return _Outcome(problem=f"{self._lack(figure.level.measure.title, base)}, to compare with.")
        metric = self.interpreter.metrics.get(measure.name or "")
        try:
            bound = on_one_basis(bound, self.books)
            result = run(program := unwrapped(bound.text), self.books.facts, numbers_in(program))
            check(result)
            check_divisors(metric, result)
        except ProgramError as error:
            return _Outcome(problem=str(error))
        # An undated number, or one in a sentence, would fit any period that ends with its report.
        is_loose = any(fact.origin != "table" or fact.end is None for fact in result.facts.values())
        if is_loose and not measure.name and self._confidence(result, span) < self.least:
            return _Outcome()
        own = own_figure_notes(metric, span, result, self.books) if metric else []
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

    def _cell(self, outcome: _Outcome, span: Span, figure: Figure | None, scale: int) -> TableCell:
        filled = outcome.result and filled_cell(outcome.result, self.books, outcome.notes, scale)
        return filled or TableCell(reason=outcome.problem or self._reason(span, figure))

    def _reason(self, span: Span, figure: Figure | None) -> str:
        understanding = self.understood(span)
        is_answered = understanding.best is not None and understanding.best.confidence >= self.least
        try:
            declined = "" if is_answered else declining.unanswered(understanding, ()).text
        except NoCompanyError as error:
            return f"The metric names another company, {error.name}."
        if figure is None:
            return declined or declining.wrong_currency(understanding) or NO_ONE_FIGURE
        if declined and not is_reported(span, self.books):
            return declined
        measure = figure.measure
        lack = self._lack(measure.title, span)
        if (line := LINES.get(measure.name or "")) and not (line.balance or line.additive or line.unit == "count"):
            return f"{lack}, and it does not add up over periods, so it cannot be derived."
        if not measure.name and (other := self._asked(span)):
            return f"{lack}. The nearest, {_title(other)}, is not known to be the same."
        return declined if declined.startswith(lack) else f"{lack}."  # a refusal may go on to name the missing lines

    def _lack(self, title: str, span: Span) -> str:
        whose = f"{possessive(self.books)} filings do" if self.books.company else "The document does"
        return f"{whose} not state {title} for {span}"


def _title(figure: Figure) -> str:
    if not (figure.level and figure.since):
        return figure.measure.title
    lag = figure.span.last - figure.since.last
    since = {1: "on the quarter before", 4: "on the year before"}.get(lag, f"over {lag} quarters")
    return f"{figure.measure.title}, {since}"
