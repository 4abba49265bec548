"""Metrics by periods by companies. The planner settles what a metric's words mean, once for its whole row."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from tieout.answer import declining
from tieout.answer.asking import least_confidence
from tieout.answer.computed import computed
from tieout.answer.tables_periods import calendar_of, column_of, label_of, read_periods, spans_of
from tieout.answer.wording import possessive
from tieout.core.errors import InputError, ProgramError
from tieout.core.ledger import Entry
from tieout.core.metric_table import MetricTable, TableBlock, TableCell, TableRow
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.plan.candidate import Candidate
from tieout.plan.companies import Company, Directory
from tieout.plan.features import features_of, missed_places
from tieout.plan.gravity import shipped_gravity
from tieout.plan.planner import Plan, Planner
from tieout.plan.propose import unwrapped
from tieout.plan.question import Question, read_question
from tieout.plan.vetoes import check_meaning
from tieout.program.constraints import check
from tieout.program.definitions import find
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.series import Bound
from tieout.program.steps import common_scale

MOST_METRICS, MOST_COMPANIES, LONGEST_METRIC = 100, 50, 300
MOST_TRIES = 4  # periods in which the planner looks for what a metric's words mean
_TEMPLATES = {"level": "{0}", "change": "{1} - {0}", "growth": "growth({1}, {0})"}
_DERIVED = re.compile(r"^The figures for .* are derived")
_DECIMALS = {"percent": 1, "ratio": 2, "days": 1}


def make_table(
    planner: Planner,
    entries: Sequence[Entry],
    metrics: str | Sequence[str],
    companies: str | Sequence[str],
    periods: str | Sequence[str] | None,
) -> MetricTable:
    metrics, names = _listed(metrics, "metrics", MOST_METRICS), _listed(companies, "companies", MOST_COMPANIES)
    runs = read_periods(None if periods is None else _listed(periods, "periods", MOST_METRICS))
    directory = planner.directory_of(tuple(entries))
    questions = {metric: _question(metric, directory) for metric in metrics}
    blocks = []
    for company in dict.fromkeys([_company(name, directory) for name in names]):
        books = planner.index_of(company).books
        spans = spans_of(runs, books)
        blocks.append(
            TableBlock(
                company=company.name or company.entries[0].name,
                calendar=calendar_of(books),
                columns=tuple(column_of(span, books) for span in spans),
                rows=tuple(_Row(planner, company, each).across(metric, spans) for metric, each in questions.items()),
            )
        )
    return MetricTable(tuple(blocks))


def _listed(given: str | Sequence[str], what: str, most: int) -> list[str]:
    items = [given] if isinstance(given, str) else given
    if not (isinstance(items, Sequence) and items and all(isinstance(each, str) and each.strip() for each in items)):
        raise InputError(f"A table's {what} must be one or more strings, none of them empty.")
    if len(items) > most or max(map(len, items)) > LONGEST_METRIC:
        raise InputError(f"A table takes {most} {what} at most, of up to {LONGEST_METRIC} characters: ask for less.")
    return list(dict.fromkeys(" ".join(each.encode(errors="replace").decode().split()) for each in items))


def _question(metric: str, directory: Directory) -> Question:
    symbol = find(metric, directory.metrics)
    question = read_question(directory.metrics.title_of(symbol) if symbol and "_" in metric else metric, directory)
    if dated := next((t for t in question.tokens if t.when and (t.when.is_anchored or t.when.trailing)), None):
        raise InputError(f"The metric {metric!r} names a period ({dated.text}): give that among the periods instead.")
    return question


def _company(name: str, directory: Directory) -> Company:
    """By its name or ticker, or the name of one of its documents."""
    if not directory.companies:
        raise InputError("The library is empty: add a filing with `tieout add FILE`.")
    known = {
        spelling.lower(): company
        for company in directory.companies
        for entry in company.entries
        for spelling in filter(None, (entry.name, entry.profile.ticker, entry.profile.company))
    }
    if name.lower() in known:
        return known[name.lower()]
    question = read_question(name.title() if name.islower() else name, directory)
    match question.companies:
        case [(company,)] if not question.content:
            return company
        case [(_, _, *_) as several]:
            names = "; ".join(str(each.name) for each in several)
            raise InputError(f"{name} fits more than one company ({names}): say which one you mean.")
    alike = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
    remedy = f"did you mean {known[alike[0]].name or alike[0]}?" if alike else "`tieout list` shows those that it has."
    raise InputError(f"The library has no company named {name}: {remedy}")


@dataclass(frozen=True, slots=True)
class _Outcome:
    """A measure's result for one period, or why it has none."""

    result: Result | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""


class _Row:
    """One metric of one company."""

    def __init__(self, planner: Planner, company: Company, question: Question) -> None:
        self.planner, self.company, self.question = planner, company, question
        self.books = planner.index_of(company).books
        self.symbol = find(question.text, planner.metrics)
        self.least = least_confidence(None)
        self.plan = cache(self._plan)

    def across(self, metric: str, spans: Sequence[Span]) -> TableRow:
        """Of the readings of its words, the one that fills the most periods."""
        reported = [span for span in spans if self._is_reported(span)] or list(spans)
        chosen, outcomes = None, dict.fromkeys(spans, _Outcome())
        for candidate in self._readings(reported):
            tried = {span: self._outcome(candidate, span) for span in spans}
            if chosen is None or _filled(tried) > _filled(outcomes):
                chosen, outcomes = candidate, tried
            if all(outcomes[span].result for span in reported):
                break
        title = _title(chosen) if chosen else None
        scale = min((common_scale(each.result) for each in outcomes.values() if each.result), default=0)
        cells = (self._cell(outcomes[span], span, title, scale) for span in spans)
        return TableRow(metric=metric, measure=title, cells=tuple(cells))

    def _plan(self, span: Span) -> Plan:
        entries = self.company.entries
        return self.planner.plan(self.planner.read(f"{self.question.text} in {label_of(span)}", (), entries), entries)

    def _is_reported(self, span: Span) -> bool:
        return any(self.books.lines[name].at(span) for name in ("revenue", "net_income") if name in self.books.lines)

    def _readings(self, spans: Sequence[Span]) -> Iterator[Candidate]:
        """What a question would take the words to mean, in the latest period of each length and then in others."""
        latest = {span.quarters: span for span in sorted(spans)}
        tries = list(dict.fromkeys([*sorted(latest.values(), key=lambda s: -s.quarters), *sorted(spans)[::-1]]))
        for span in tries[:MOST_TRIES]:
            if candidate := self._asked(span):
                yield candidate
        # The exact name of a line or metric needs no ranker to vouch for it.
        for plan in map(self.plan, tries[:MOST_TRIES] if self.symbol else ()):
            trials = (*plan.trials, *filter(None, [plan.best]))
            named = (
                t.candidate for t in trials if t.candidate.measure.kind == "name" and t.candidate.operation == "level"
            )
            yield from [candidate for candidate in named if candidate.measure.name == self.symbol][:1]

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
        missed = plan.question.words(missed_places(plan.best.candidate))
        for token in self.question.tokens:
            if token.companies and self.company not in token.companies and token.text.split()[0] in missed:
                return f"The metric names another company, {token.text}."
        return declining.stranger(plan, False) or declining.wrong_currency(plan.question, plan.best.result.value)

    def _outcome(self, candidate: Candidate, span: Span) -> _Outcome:
        measure = candidate.measure if candidate.operation == "level" else candidate.measure.unsigned()
        spans = [span.earlier(candidate.spans[-1].last - each.last) for each in candidate.spans]
        bounds = [bound for each in spans if (bound := measure.bind(each))]
        if len({bound.text for bound in bounds}) < len(spans):
            return _Outcome()
        if len(spans) > 1:
            bounds = [bound.named(f"{measure.title} in {each}") for bound, each in zip(bounds, spans, strict=True)]
        bound = Bound.of(_TEMPLATES[candidate.operation], *bounds)
        try:
            literals = candidate.linkers[0].question.literals | self.planner.metrics.literals
            result = run(unwrapped(bound.text), self.books.facts, literals)
            check(result)
            check_meaning(candidate, result)
        except ProgramError as error:
            return _Outcome(problem=str(error))
        # An undated number, or one in a sentence, would fit any period that ends with its report.
        is_loose = any(fact.origin != "table" or fact.end is None for fact in result.facts.values())
        if is_loose and measure.kind != "name" and not self._is_the_answer(result, span):
            return _Outcome()
        return _Outcome(result, bound.notes)

    def _is_the_answer(self, result: Result, span: Span) -> bool:
        best = self.plan(span).best
        return bool(self._asked(span) and best and best.result and best.result.value == result.value)

    def _cell(self, outcome: _Outcome, span: Span, title: str | None, scale: int) -> TableCell:
        if outcome.result is None or not isinstance(quantity := outcome.result.value, Quantity):
            return TableCell(reason=outcome.problem or self._reason(span, title))
        answer = computed(outcome.result, [self.books], "", 0, outcome.notes)
        return TableCell(
            value=quantity.value,
            unit=quantity.unit,
            text=spell(quantity, Style(scale, _DECIMALS.get(quantity.unit or ""))),
            derived=any(_DERIVED.search(note) for note in outcome.notes),
            program=answer.program,
            steps=answer.steps,
            notes=answer.notes,
            citations=answer.citations,
        )

    def _reason(self, span: Span, title: str | None) -> str:
        plan = self.plan(span)
        if other := self._asked(span):
            return (
                f"{possessive(self.books)} filings do not state this row's measure ({title}) for {span}, "
                f"and {_title(other)} is not known to be the same."
            )
        if plan.best and plan.best.result and plan.confidence >= self.least:
            return self._objection(plan) or "The words do not name one figure for each period: name a row or a metric."
        return declining.unanswered(plan, False).text


def _filled(outcomes: Mapping[Span, _Outcome]) -> int:
    return sum(outcome.result is not None for outcome in outcomes.values())


def _title(candidate: Candidate) -> str:
    if candidate.operation == "level":
        return candidate.measure.title
    lag = candidate.spans[-1].last - candidate.spans[0].last
    since = {1: "on the quarter before", 4: "on the year before"}.get(lag, f"over {lag} quarters")
    return f"{candidate.operation} in {candidate.measure.title}, {since}"
