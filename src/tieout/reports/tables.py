"""Metrics by periods by companies."""

import re
from collections.abc import Sequence

from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.core.metric_table import MetricTable, TableBlock
from tieout.language.companies import Directory
from tieout.language.periods import find_whens
from tieout.language.query import Parse, Query
from tieout.program.definitions import find
from tieout.reports.choosing import company_named
from tieout.reports.periods import calendar_of, column_of, read_periods, spans_of
from tieout.reports.table_row import Row, exact_name
from tieout.resolve.interpreter import Interpreter, parses_of

MOST_METRICS, MOST_COMPANIES, LONGEST_METRIC = 100, 50, 300


def make_table(
    interpreter: Interpreter,
    entries: Sequence[Entry],
    metrics: str | Sequence[str],
    companies: str | Sequence[str],
    periods: str | Sequence[str] | None,
) -> MetricTable:
    metrics, names = _listed(metrics, "metrics", MOST_METRICS), _listed(companies, "companies", MOST_COMPANIES)
    runs = read_periods(None if periods is None else _listed(periods, "periods", MOST_METRICS))
    directory = interpreter.directory_of(tuple(entries))
    parses = {metric: _parses(metric, directory) for listed in metrics for metric in _each_of(listed, directory)}
    blocks = []
    for company in dict.fromkeys([company_named(name, directory) for name in names]):
        books = interpreter.books_of(company)
        spans = spans_of(runs, books)
        blocks.append(
            TableBlock(
                company=company.name or company.entries[0].name,
                calendar=calendar_of(books),
                columns=tuple(column_of(span, books) for span in spans),
                rows=tuple(Row(interpreter, company, metric, parses[metric]).across(spans) for metric in parses),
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


def _each_of(text: str, directory: Directory) -> list[str]:
    """Names with commas between them are so many rows. A name may have commas of its own."""
    parts, names = [part.strip() for part in re.split("[,;]", text) if part.strip()], list[str]()
    while parts:
        size = next((n for n in range(len(parts), 1, -1) if find(", ".join(parts[:n]), directory.metrics)), 1)
        names.append(", ".join(parts[:size]))
        del parts[:size]
    names = [name.removeprefix("and ") for name in names]
    return names if sum(bool(find(name, directory.metrics)) for name in names) > 1 else [text]


def _parses(metric: str, directory: Directory) -> list[Parse]:
    if symbol := exact_name(metric, directory.metrics):
        return [Parse(Query("ask", (Query("x", (directory.metrics.title_of(symbol),)),)), 1)]
    parses = parses_of([metric], directory)
    phrases = (node.words(key) for each in parses[:1] for node in each.query.walk() for key in ("at", "since"))
    for phrase in phrases:
        if any(when.is_anchored or when.trailing for _, _, when in find_whens(phrase)):
            raise InputError(f"The metric {metric!r} names a period ({phrase}): give that among the periods instead.")
    return parses
