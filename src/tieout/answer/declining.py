"""Why there is no answer, and what would help."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tieout.answer.lacking import is_reported, lines_lacking, reported, without_statements
from tieout.answer.phrasing import from_reading
from tieout.answer.wording import possessive, short_name
from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.answer import Alternative, Answer
from tieout.core.errors import ProgramError
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.describing import described
from tieout.language.numbers import currency_asked
from tieout.language.query import Query
from tieout.language.shifts import quarters_back
from tieout.ledger.company_keys import WORD
from tieout.ledger.lines import LINES
from tieout.ledger.money import currency_named
from tieout.program.definitions import find
from tieout.program.metrics import METRICS, parts_of, title_of
from tieout.resolve.catalog import spellings
from tieout.resolve.leaves import wanted_by
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import NoCompanyError, NoPeriodError, Scope, UnresolvedError
from tieout.resolve.timing import timing_of

MOST_NAMED = 8
MOST_NEAREST = 3
MOST_WORDS = 6
NO_FILINGS_QUESTION = (
    "tieout answers from filings, and this does not ask what one says: ask for a figure, such as revenue in 2024."
)
_OF_LENDERS = frozenset({"deposits", "net_interest_income"})
_OF_TRADERS = frozenset({"cost_of_revenue", "operating_income", "inventory", "current_liabilities"})
_MOVES = frozenset({"change", "growth", "times", "cagr", "up", "down"})
_STATED_AHEAD = re.compile(r"\b(?:due|matur|expir|owe[sd]?\b|scheduled|future|commit|guid|outlook|expect)", re.I)
_CHOOSE = "choose one with --in, or give each its company with `tieout set DOCUMENT --company NAME`"


@dataclass(frozen=True, slots=True)
class _Need:
    """A part of the query, with the company and the periods that it is asked for."""

    node: Query
    scope: Scope
    spans: Sequence[Span]  # none where the question names no period
    base: Span | None = None  # that of the earlier figure, where it asks for a move

    @property
    def name(self) -> str | None:
        """That of the line or the metric that its words are, for the whole company."""
        is_plain = self.node.name == "x" and not (
            self.node.operands or {"of", "basis"} & dict(self.node.settings).keys()
        )
        return find(self.node.words(), self.scope.resolver.catalog.metrics) if is_plain else None


def declined(text: str, notes: Sequence[str] = ()) -> Answer:
    return Answer(status="abstained", text=text, notes=tuple(notes))


def no_company(error: NoCompanyError, everyone: Sequence[Company]) -> Answer:
    if not everyone:
        return declined("The library is empty: add a filing with `tieout add FILE`, or name one with --in.")
    if not error.is_of_filings:
        return declined(NO_FILINGS_QUESTION)
    if not any(company.name for company in everyone):
        return declined(f"These may be different companies' ({_names(everyone)}): {_CHOOSE}.")
    if error.candidates and (error.name or len(error.candidates) < len(everyone)):
        names = _names(error.candidates)
        return declined(f"That name fits more than one company ({names}): say which one you mean, or choose with --in.")
    lack = f", which has no filing of {error.name}" if error.name else ""
    remedy = f"add its filing, or ask about one of {_names(everyone).rstrip('.')}."
    unnamed = "" if all(company.name for company in everyone) else f" For a document with no company, {_CHOOSE}."
    return declined(f"The question names no company in the library{lack}: {remedy}{unnamed}")


def wrong_currency(understanding: Understanding) -> str | None:
    best, asked = understanding.best, currency_asked(understanding.scope.text)
    values = [best.result.value, *best.result.parts] if best else []
    given = next(filter(None, (currency_of(each.unit) for each in values if isinstance(each, Quantity))), None)
    if given and asked and (wanted := currency_named(asked, given)) != given:
        return f"The filing states this in {given} and gives no rate to {wanted}: ask for it in {given}."
    return None


def unanswered(understanding: Understanding, offers: Sequence[Alternative]) -> Answer:
    """The first reason that holds, with the nearest figures as notes."""
    query, problem = _query(understanding), understanding.problem
    if query.name == "nothing":
        return declined(NO_FILINGS_QUESTION)
    if isinstance(problem, ProgramError):
        return declined(f"{described(query)[:200]} cannot be worked out as asked. {problem}")
    needs = list(_needs(understanding))
    reasons = (reason(need) for reason in (_no_statements, _no_filing, _no_line) for need in needs)
    reason = _no_period(problem) or next(filter(None, reasons), None)
    near = [] if query.wants_words else understanding.readings[:MOST_NEAREST]
    texts = [each.text for each in offers if each.program] or [from_reading(each, "").text for each in near]
    nearest = [f"Nearest figure, not the answer: {text}" for text in texts]
    return declined(reason or _not_stated(understanding, [] if offers else needs), nearest)


def missing_periods(understanding: Understanding) -> set[tuple[str, Span]]:
    """Those that the question needs and that no filing in scope reports, each with its company's short name."""
    return {(short_name(need.scope.books), span) for need in _needs(understanding) for span in _unreported(need)}


def asked_spans(understanding: Understanding, books: Books) -> Sequence[Span]:
    """None where the question names no period."""
    return _spans(understanding.scope, books)


def inapplicable(name: str, books: Books) -> str | None:
    """A lender has no cost of sales, operating line or current assets, so the metrics on them say nothing of it."""
    needs = {name, *parts_of(name)} & _OF_TRADERS - books.lines.keys() if name in METRICS else ()
    if not (needs and books.lines.keys() & _OF_LENDERS):
        return None
    lacking = " or ".join(sorted(map(title_of, needs)))
    return (
        f"{title_of(name).capitalize()} is not a meaningful metric for a financial services company such as "
        f"{short_name(books)}: it earns interest and fees, and reports no {lacking}."
    )


def _no_period(problem: UnresolvedError | None) -> str | None:
    return f"{problem} Name a fiscal year, a quarter or a date." if isinstance(problem, NoPeriodError) else None


def _no_statements(need: _Need) -> str | None:
    books = need.scope.books
    for document in without_statements(books) if need.node.name == "x" else ():
        own = books.reports[document]
        years = (span for span in need.spans or [Span(own.last, 4)] if own.last - span.last in (0, 4, 8))
        if any(not is_reported(span, books, is_a_day=False) for span in years):
            return (
                f"{document} prints no financial statements, and incorporates them by reference from another "
                "document, most often its exhibit 13: add that exhibit."
            )
    return None


def _no_filing(need: _Need) -> str | None:
    books, span = need.scope.books, next(_unreported(need), None)
    if span is None or books.latest is None:
        return None
    if span.last > books.latest.last + 4:
        return f"{str(span)[0].upper()}{str(span)[1:]} is well after the latest filing, and tieout does not forecast."
    reach = f"those that it has run from fiscal {min(reported(books)).year} to {books.latest}"
    return f"The library has no {short_name(books)} filing that reports {span} ({reach}): add one, if it exists."


def _no_line(need: _Need) -> str | None:
    scope, name = need.scope, need.name
    if name is None or scope.books.latest is None or _looks_ahead(need):
        return None
    resolver, spans = scope.resolver, scope.timing.lasts
    title, whose = resolver.catalog.metrics.title_of(name), _filings_do(scope.books)
    if any(resolver.named(name, span) for span in spans):
        is_based = need.base is None or resolver.named(name, need.base)
        return None if is_based else f"{whose} not state {title} for {need.base}, to compare with."
    lacking = sorted(map(resolver.catalog.metrics.title_of, lines_lacking(name, spans[0], resolver) - {name}))
    parts = f", nor all that it is worked out from (not found: {', '.join(lacking)})" if lacking else ""
    return inapplicable(name, scope.books) or f"{whose} not state {title} for {spans[0]}{parts}."


def _not_stated(understanding: Understanding, needs: Sequence[_Need]) -> str:
    """With the words of its figures that the company's filings print nowhere."""
    unknown = {
        word
        for need in needs
        if need.node.name == "x" and not _query(understanding).wants_words
        for term, word in spellings(" ".join((*need.node.spans(), *need.node.spans("of")))).items()
        if word.isalpha() and not need.scope.resolver.catalog.is_printed(term)
    }
    typed = [word for word in WORD.findall(understanding.scope.text) if word.lower() in unknown]
    detail = f' No figure fits the words "{" ".join(typed[:MOST_WORDS])}".' if typed else ""
    books, *others = understanding.books
    whose = "These companies' filings do" if others else _filings_do(books)
    return f"{whose} not clearly state this.{detail} `tieout search` shows what comes closest."


def _unreported(need: _Need) -> Iterator[Span]:
    """Guidance and debts are stated before their period, and an event in any filing of its time: none is missing."""
    books = need.scope.books
    if not (printed := reported(books)) or books.latest is None:
        return
    whens, line = need.scope.timing.whens, LINES.get(need.name or "")
    is_a_day = line.balance if line else any(when.clue.month for when in whens) or "end" in need.scope.when.lower()
    is_an_event = need.node.name != "x" or (not need.name and any(when.clue.month for when in whens))
    start = min(span.last - span.quarters for span in printed)
    for span in (*need.spans, *filter(None, [need.base])):
        is_ahead = span.last > books.latest.last
        is_in_reach = start < span.last and span.last - span.quarters < books.latest.last + (not span.quarters)
        is_stated_anyway = (is_ahead and _looks_ahead(need)) or (is_an_event and is_in_reach)
        if not is_stated_anyway and not is_reported(span, books, is_a_day=is_a_day and not is_ahead):
            yield span


def _looks_ahead(need: _Need) -> bool:
    text = need.scope.text
    return "guidance" in wanted_by(need.node, text).senses or bool(_STATED_AHEAD.search(text))


def _needs(understanding: Understanding) -> Iterator[_Need]:
    """Each leaf, or else the whole query, for each company that it is asked of."""
    query = _query(understanding)
    moves = {leaf: node for node in query.walk() if node.name in _MOVES for leaf in node.leaves}
    for node in query.leaves or [query]:
        listed = node.operation("co") or query.operation("co")
        for company in listed.spans() if listed else [""]:
            with suppress(UnresolvedError):
                scope = understanding.scope.within(node) if node.name == "x" else understanding.scope
                scope = replace(scope, company=company or scope.company)
                spans, last = _spans(scope, scope.books), scope.timing.lasts[0]
                yield _Need(node, scope, spans, _base(moves[node], scope, last) if node in moves and spans else None)


def _base(move: Query, scope: Scope, last: Span) -> Span | None:
    if not (since := move.words("since")):
        years = max((when.years for when in scope.timing.whens), default=0)
        return None if scope.timing.readings[0][1:] and not years else last.earlier(4 * (years or 1))
    if back := quarters_back(since):
        return last.earlier(back)
    return next(iter(_spans(replace(scope, when=scope.completed(since), back=0), scope.books)), None)


def _spans(scope: Scope, books: Books) -> Sequence[Span]:
    timing = timing_of(scope.when, books, scope.back)
    return timing.readings[0] if timing and any(when.is_anchored for when in timing.whens) else ()


def _query(understanding: Understanding) -> Query:
    return next((each.query for each in understanding.parses), Query("nothing"))


def _filings_do(books: Books) -> str:
    return f"{possessive(books)} filings do" if books.company else "The document does"


def _names(companies: Sequence[Company]) -> str:
    titles = Counter(company.title for company in companies)
    names = [f"{c.title} in {c.entries[0].name}" if titles[c.title] > 1 else c.title for c in companies]
    more = f"; and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more
