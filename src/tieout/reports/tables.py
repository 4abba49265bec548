"""Metrics by periods by companies."""

import difflib
from collections.abc import Sequence

from tieout.books.companies import Company
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.core.metric_table import MetricTable, TableBlock
from tieout.plan.companies import Directory
from tieout.plan.planner import Planner
from tieout.plan.question import Question, read_question
from tieout.program.definitions import find
from tieout.reports.periods import calendar_of, column_of, read_periods, spans_of
from tieout.reports.table_row import Row

MOST_METRICS, MOST_COMPANIES, LONGEST_METRIC = 100, 50, 300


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
                rows=tuple(Row(planner, company, each).across(metric, spans) for metric, each in questions.items()),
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
            names = "; ".join(each.title for each in several)
            raise InputError(f"{name} fits more than one company ({names}): say which one you mean.")
    alike = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
    remedy = f"did you mean {known[alike[0]].name or alike[0]}?" if alike else "`tieout list` shows those that it has."
    raise InputError(f"The library has no company named {name}: {remedy}")
