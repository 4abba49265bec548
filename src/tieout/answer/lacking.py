"""What a company's filings lack: a period, a line, or the statements themselves."""

import ast
import re
from collections.abc import Iterator

from tieout.books.books import Books
from tieout.books.periods import route_to
from tieout.core.period import Span
from tieout.ledger.lines import LINES
from tieout.resolve.resolver import Resolver

FEWEST_ROWS = 5  # for tables to count as reporting a period
_HEADLINES = ("revenue", "net_income", "operating_cash_flow")
_ELSEWHERE = re.compile(r"incorporated\b.{0,40}\bby\b.{0,12}\breference|\bexhibit 13\b", re.IGNORECASE)
_STATEMENTS = re.compile(r"financial statements|annual report to (?:share|stock|security ?)(?:holders|owners)", re.I)


def reported(books: Books) -> set[Span]:
    """The periods for which the headline flows are printed."""
    return {span for name in _HEADLINES if name in books.lines for span in books.lines[name].by_span}


def is_reported(span: Span, books: Books, *, is_a_day: bool) -> bool:
    """Whether a filing reports the period, or it can be made of those that are. A day needs only its balances."""
    printed = reported(books)
    if is_a_day and (assets := books.lines.get("total_assets")) and span.closing in assets.by_span:
        return True
    if not span.quarters:
        return any(each.last == span.last for each in printed)
    if route_to(span, printed) or any(books.lines[name].at(span) for name in _HEADLINES if name in books.lines):
        return True
    rows = (row for row in books.rows if span in row.by_span and row.facts[0].origin == "table")
    return bool(books.latest and span.last <= books.latest.last) and sum(1 for _ in rows) >= FEWEST_ROWS


def without_statements(books: Books) -> Iterator[str]:
    """The annual reports that print no statements, and that refer to another document for them."""
    for ledger in books.ledgers:
        is_annual = ledger.profile.closes_a_year and ledger.name in books.reports
        texts = (each.text for each in ledger.sentences if is_annual and _ELSEWHERE.search(each.text))
        if not any(table.statement for table in ledger.tables) and any(map(_STATEMENTS.search, texts)):
            yield ledger.name


def lines_lacking(name: str, span: Span, resolver: Resolver, within: tuple[str, ...] = ()) -> set[str]:
    """Those that keep a metric from being worked out. Of two ways to do so, the one that lacks the fewest counts."""
    metrics = resolver.catalog.metrics

    def lacking(node: ast.AST, span: Span) -> set[str]:
        match node:
            case ast.Name(id=part):
                return lines_lacking(part, span, resolver, (*within, name)) if part in metrics.names else set()
            case ast.Call(ast.Name("either"), ways):
                return min((lacking(way, span) for way in ways), key=len)
            case ast.Call(ast.Name("optional")):
                return set()
            case ast.Call(ast.Name("prior"), [earlier]):
                return lacking(earlier, span.earlier(4))
            case ast.Call(ast.Name("yearly"), [flow]):
                return lacking(flow, Span(span.last, 4))
        parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        return set[str]().union(*(lacking(part, span) for part in parts))

    if resolver.named(name, span):
        return set()
    metric = metrics.meaning(name, within)
    return {name} if metric is None or (name in LINES and name not in metrics.house) else lacking(metric.formula, span)
