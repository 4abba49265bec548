"""Why there is no answer, and what would help."""

from collections import Counter
from collections.abc import Sequence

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
from tieout.ledger.company_keys import WORD
from tieout.ledger.lines import LINES
from tieout.ledger.money import currency_named
from tieout.program.definitions import find
from tieout.program.metrics import METRICS, parts_of, title_of
from tieout.resolve.catalog import spellings
from tieout.resolve.leaves import wanted_by
from tieout.resolve.reading import Understanding
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import NoCompanyError
from tieout.resolve.timing import timing_of

_OF_LENDERS = frozenset({"deposits", "net_interest_income"})
_OF_TRADERS = frozenset({"cost_of_revenue", "operating_income", "inventory", "current_liabilities"})
_CHOOSE = "choose one with --in, or give each its company with `tieout set DOCUMENT --company NAME`"
MOST_NAMED = 8
MOST_NEAREST = 3


def declined(text: str, notes: Sequence[str] = ()) -> Answer:
    return Answer(status="abstained", text=text, notes=tuple(notes))


def no_company(error: NoCompanyError, everyone: Sequence[Company]) -> Answer:
    if not everyone:
        return declined("The library is empty: add a filing with `tieout add FILE`, or name one with --in.")
    if not any(company.name for company in everyone):
        return declined(f"These may be different companies' ({_names(everyone)}): {_CHOOSE}.")
    if error.candidates and (error.name or len(error.candidates) < len(everyone)):
        names = _names(error.candidates)
        return declined(f"That name fits more than one company ({names}): say which one you mean, or choose with --in.")
    lack = f"The library has no filing of {error.name} in scope"
    lack = lack if error.name else "The question names no company that the library has"
    remedy = "" if all(company.name for company in everyone) else f" For a document with no company, {_CHOOSE}."
    return declined(f"{lack}: add its filing, or ask about one of {_names(everyone).rstrip('.')}.{remedy}")


def wrong_currency(understanding: Understanding) -> str | None:
    best, asked = understanding.best, currency_asked(understanding.scope.text)
    values = [best.result.value, *best.result.parts] if best else []
    given = next(filter(None, (currency_of(each.unit) for each in values if isinstance(each, Quantity))), None)
    if given and asked and (wanted := currency_named(asked, given)) != given:
        return f"The filing states this in {given} and gives no rate to {wanted}: ask for it in {given}."
    return None


def unanswered(understanding: Understanding, offers: Sequence[Alternative]) -> Answer:
    companies = understanding.books
    books, query = companies[0], next((each.query for each in understanding.parses), Query("nothing"))
    near = [] if query.wants_words else understanding.readings[:MOST_NEAREST]
    texts = [each.text for each in offers if each.program] or [from_reading(each, "").text for each in near]
    nearest = [f"Nearest figure, not the answer: {text}" for text in texts]
    if isinstance(understanding.problem, ProgramError):
        return declined(f"{described(query)[:200]} cannot be worked out as asked. {understanding.problem}")
    # Guidance, and what falls due, are stated before their period: no later filing is needed for them.
    looks_ahead = any("guidance" in wanted_by(leaf, "").senses for leaf in query.leaves) or any(
        fact.form == "due" for reading in near for fact in reading.result.facts.values()
    )
    for each in () if looks_ahead else companies:
        if reason := _missing_filing(asked_spans(understanding, each), each):
            return declined(reason, nearest)
    whose = f"{possessive(books)} filings do" if books.company else "The document does"
    detail = ""
    if not (query.wants_words or companies[1:]):
        resolver = understanding.resolvers[0]
        spans = asked_spans(understanding, books) or [*filter(None, [books.latest])]
        for leaf in query.leaves if spans else ():
            name = None if leaf.settings else find(leaf.words(), resolver.catalog.metrics)
            if name and not resolver.named(name, spans[-1]):
                reason = inapplicable(name, books) or f"{whose} not state {_lacking(name, spans[-1], resolver)}."
                return declined(reason, nearest)
        said = spellings(" ".join(span for leaf in query.leaves for span in (*leaf.spans(), *leaf.spans("of"))))
        unknown = [word for term, word in said.items() if word.isalpha() and not resolver.catalog.is_printed(term)]
        typed = [word for word in WORD.findall(understanding.scope.text) if word.lower() in unknown]
        detail = f' No figure fits the words "{" ".join(typed[:6])}".' if typed and not offers else ""
    return declined(f"{whose} not clearly state this.{detail} `tieout search` shows what comes closest.", nearest)


def asked_spans(understanding: Understanding, books: Books) -> Sequence[Span]:
    """None where the question names no period."""
    timing = timing_of(understanding.scope.when, books, understanding.scope.back)
    return timing.readings[0] if timing and any(when.is_anchored for when in timing.whens) else ()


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


def _missing_filing(spans: Sequence[Span], books: Books) -> str | None:
    covered = [
        span
        for name in ("revenue", "net_income", "operating_cash_flow")
        if name in books.lines
        for span in books.lines[name].by_span
    ]
    if not covered:
        return None
    ends = {span.last for span in covered} | {span.last - span.quarters for span in covered if span.quarters == 1}
    for span in spans:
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


def _lacking(name: str, span: Span, resolver: Resolver) -> str:
    """With the lines that a metric needs."""
    metrics = resolver.catalog.metrics
    lines = () if name in LINES else metrics.parts_of(name) & LINES.keys()
    lacking = sorted(metrics.title_of(part) for part in lines if not resolver.named(part, span))
    needs = f", nor all that it is worked out from (not found: {', '.join(lacking)})" if lacking else ""
    return f"{metrics.title_of(name)} for {span}{needs}"


def _names(companies: Sequence[Company]) -> str:
    titles = Counter(company.title for company in companies)
    names = [f"{c.title} in {c.entries[0].name}" if titles[c.title] > 1 else c.title for c in companies]
    more = f"; and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more
