"""A company's own figure under the name of a metric that tieout works out."""

from decimal import Decimal

from tieout.books.books import Books
from tieout.books.wording import plain
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.program.execute import Result
from tieout.program.figures import Style, spell
from tieout.program.metrics import Metric


def own_figure_notes(metric: Metric, span: Span, result: Result, books: Books) -> list[str]:
    """Both figures, where the filings print the whole company's under that name and it is not the formula's."""
    ours = result.value
    if not isinstance(ours, Quantity) or len(result.facts) < 2:
        return []
    items = (item for name in {plain(alias) for alias in metric.aliases} for item in books.named.get(name, ()))
    printed = [facts[0] for item in items if (facts := item.by_span.get(span) or item.by_span.get(span.closing))]
    own = [fact for fact in printed if fact.unit == ours.unit and not fact.owner and fact.form == "level"]
    slack = sum((fact.last_digit for fact in result.facts.values() if fact.unit == ours.unit), Decimal(0)) / 2
    if not own or any(abs(abs(fact.value) - abs(ours.value)) <= fact.last_digit / 2 + slack for fact in own):
        return []
    fact = min(own, key=books.sources.rank)
    style, page = Style(max(fact.scale, 0)), f", page {fact.page}" if fact.page else ""
    return [
        f"The filing prints its own {fact.label} for {span}, {spell(fact.quantity, style)} ({fact.document}{page}). "
        f"The formula gives {spell(ours, style)}."
    ]
