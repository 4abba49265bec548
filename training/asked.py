"""A labelled question as the planner passes it on: without its company's name, and with its period."""

from collections.abc import Iterable, Mapping, Sequence

from tieout.core.ledger import Entry, Ledger
from tieout.core.period import Span
from tieout.language.periods import complete, find_whens
from tieout.language.scope import scoped
from tieout.quote.prose import reporting_period
from training import corpus


def entries_of(ledgers: Iterable[Ledger]) -> list[Entry]:
    return [Entry(name=each.name, digest=each.digest, profile=each.profile, pages=None, facts=0) for each in ledgers]


def as_asked(question: str, ledgers: Sequence[Ledger]) -> tuple[str, Span | None]:
    question = scoped(question, entries_of(ledgers))[0]
    latest = max(filter(None, map(reporting_period, ledgers)), default=None)
    whens = complete([when for _, _, when in find_whens(question)])
    spans = [span for when in whens for span in when.spans(ledgers[0].profile.calendar, latest)[:1]]
    return question, max(spans, default=None)


def ledgers_by_company(ledgers: Sequence[Ledger]) -> Mapping[str, list[Ledger]]:
    """Under the names of the files of model-labelled questions: the filings that most of their evidence is in."""
    companies = {}
    for company, questions in corpus.written_questions().items():
        cited = [evidence["doc"] for question in questions for evidence in question.get("evidence", [])]
        companies[company] = [ledger for ledger in ledgers if cited.count(ledger.name) > len(cited) / 10]
    return companies
