"""Why there is no answer, and what would help."""

import re
from collections import Counter
from collections.abc import Sequence

from tieout.answer.wording import Wording, possessive, short_name
from tieout.books.companies import Company
from tieout.core.answer import Alternative, Answer
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.query import Query
from tieout.ledger.lines import LINES
from tieout.ledger.money import currency_named
from tieout.plan.measures import Measures
from tieout.plan.planner import Plan
from tieout.plan.question import Question
from tieout.program.metrics import METRICS, parts_of, title_of

_CURRENCIES = {"pounds": "GBP", "sterling": "GBP", "euros": "EUR"}
_OF_LENDERS = frozenset({"deposits", "net_interest_income"})
_OF_TRADERS = frozenset({"cost_of_revenue", "operating_income", "inventory", "current_liabilities"})
_CHOOSE = "choose one with --in, or give each its company with `tieout set DOCUMENT --company NAME`"
_LOOKS_AHEAD = re.compile(r"\b(?:guid|outlook|due\b|matur)", re.IGNORECASE)
MOST_NAMED = 8
MOST_NEAREST = 3
LEAST_RECALL = 0.4


def declined(text: str, notes: Sequence[str] = ()) -> Answer:
    return Answer(status="abstained", text=text, notes=tuple(notes))


def no_company(question: Question, everyone: Sequence[Company]) -> Answer:
    if not everyone:
        return declined("The library is empty: add a filing with `tieout add FILE`, or name one with --in.")
    if unclear := next((each for each in question.companies if len(each) > 1), None):
        return declined(
            f"That name fits more than one company ({_names(unclear)}): say which one you mean, or choose with --in."
        )
    if not any(company.name for company in everyone):
        return declined(f"These may be different companies' ({_names(everyone)}): {_CHOOSE}.")
    names = _names(everyone).rstrip(".")
    remedy = "" if all(company.name for company in everyone) else f" For a document with no company, {_CHOOSE}."
    return declined(
        f"The question names no company that the library has: add its filing, or ask about one of {names}.{remedy}"
    )


def stranger(plan: Plan, wants_words: bool) -> str | None:
    """A name in the possessive that no figure accounts for, or no sentence has, is another company's."""
    measures, question = plan.companies[0], plan.question
    unaccounted = plan.best.candidate.missed if plan.best and not wants_words else ()
    for place in sorted(question.content - measures.linker.glossed):
        name = question.tokens[place].text
        is_owner = name[0].isupper() and re.search(rf"\b{re.escape(name)}(?:'s\b|(?<=s)'(?!\w))", question.text)
        is_renamed = re.search(rf"{re.escape(name)}'s? \(", question.text) and question.companies
        is_own = name in measures.books.names or question.tokens[place].aside or is_renamed
        if is_owner and not is_own and (place in unaccounted or not measures.index.is_printed(name)):
            return f"The library has no filing of {name} in scope, only {possessive(measures.books)}: add one."
    return None


def wrong_currency(question: Question, value: object) -> str | None:
    asked = [question.tokens[place].text for place in sorted(question.places_of("money"))]
    given = currency_of(value.unit) if isinstance(value, Quantity) else None
    if not (given and asked):
        return None
    is_american = question.says("usd", "u.s.", "us") and asked[0].lower().startswith(("dollar", "usd", "$"))
    wanted = "USD" if is_american else _CURRENCIES.get(asked[0].lower()) or currency_named(asked[0], given)
    if wanted != given:
        return f"The filing states this in {given} and gives no rate to {wanted}: ask for it in {given}."
    return None


def inapplicable(measures: Measures) -> str | None:
    """A lender has no cost of sales, operating line or current assets, so the metrics on them say nothing of it."""
    books = measures.books
    name = next(
        (match.target.name for match in measures.linker.overall if match.target.name in METRICS and match.is_verbatim),
        None,
    )
    needs = {name, *parts_of(name)} & _OF_TRADERS - books.lines.keys() if name else ()
    if not (name and needs and books.lines.keys() & _OF_LENDERS) or any(
        measures.named(name, s) for s in measures.likely_spans
    ):
        return None
    lacking = " or ".join(sorted(map(title_of, needs)))
    return (
        f"{title_of(name).capitalize()} is not a meaningful metric for a financial services company such as "
        f"{short_name(books)}: it earns interest and fees, and reports no {lacking}."
    )


def unanswered(plan: Plan, wants_words: bool, query: Query | None = None, offers: Sequence[Alternative] = ()) -> Answer:
    texts = [each.text for each in offers if each.program] or ([] if wants_words else _nearest(plan))
    nearest = [f"Nearest figure, not the answer: {text}" for text in texts]
    # Guidance, and what falls due, are stated before their period: no later filing is needed for them.
    looks_ahead = query and any(_LOOKS_AHEAD.search(str(each)) for each in query.operands)
    if plan.best and plan.best.problem and not wants_words:
        return declined(
            f"{plan.best.candidate.measure.title[:200].capitalize()} cannot be worked out as asked. {plan.best.problem}"
        )
    for measures in plan.companies:
        if reason := (not looks_ahead and _missing_filing(measures)) or inapplicable(measures):
            return declined(reason, nearest)
    measures = plan.companies[0]
    whose = f"{possessive(measures.books)} filings do" if measures.books.company else "The document does"
    missed = plan.question.words(plan.best.candidate.missed[:6]) if plan.best and not wants_words else ""
    if not (wants_words or looks_ahead) and (reason := _missing_line(measures)):
        return declined(f"{whose} not state {reason}.", nearest)
    detail = f' No figure fits the words "{missed}".' if missed and not offers else ""
    return declined(f"{whose} not clearly state this.{detail} `tieout search` shows what comes closest.", nearest)


def asked_spans(measures: Measures) -> list[Span]:
    books = measures.books
    whens = [when for when in measures.question.whens.values() if when.is_anchored]
    return [spans[0] for when in whens if (spans := when.spans(books.calendar, books.latest))]


def _missing_filing(measures: Measures) -> str | None:
    books = measures.books
    covered = [
        span
        for name in ("revenue", "net_income", "operating_cash_flow")
        if name in books.lines
        for span in books.lines[name].by_span
    ]
    if not covered:
        return None
    ends = {span.last for span in covered} | {span.last - span.quarters for span in covered if span.quarters == 1}
    for span in asked_spans(measures):
        is_inner_quarter = span.quarters < 4 and span.last - span.quarters not in ends | {
            s.last - s.quarters for s in covered
        }
        if books.latest and span.last > books.latest.last + 4:
            return f"{str(span).capitalize()} is well after the latest filing, and tieout does not forecast."
        if span.last not in ends or is_inner_quarter:
            reach = f"those that it has run from fiscal {min(covered).year} to {max(covered).closing}"
            return (
                f"The library has no {short_name(books)} filing that reports {span} ({reach}): add one, if it exists."
            )
    return None


def _missing_line(measures: Measures) -> str | None:
    """The line that a metric needs, or the period that a line lacks."""
    best = next(iter(measures.linker.overall), None)
    span = max(asked_spans(measures), default=next(iter(measures.usual_spans), None))
    if not (best and best.target.name and best.recall > 0.85 and span) or measures.named(best.target.name, span):
        return None
    name, metrics = best.target.name, measures.metrics
    lines = () if name in LINES else metrics.parts_of(name) & LINES.keys()
    lacking = sorted(metrics.title_of(part) for part in lines if not measures.named(part, span))
    needs = f", nor all that it is worked out from (not found: {', '.join(lacking)})" if lacking else ""
    return f"{metrics.title_of(name)} for {span}{needs}"


def _nearest(plan: Plan) -> list[str]:
    texts = (
        Wording(trial.candidate, trial.result).text()
        for trial in plan.trials[:20]
        if trial.result and trial.candidate.operation == "level" and trial.candidate.measure.kind in ("name", "row")
        if trial.candidate.measure.matches[0].recall > LEAST_RECALL
    )
    return list(dict.fromkeys(texts))[:MOST_NEAREST]


def _names(companies: Sequence[Company]) -> str:
    titles = Counter(company.title for company in companies)
    names = [f"{c.title} in {c.entries[0].name}" if titles[c.title] > 1 else c.title for c in companies]
    more = f"; and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more
