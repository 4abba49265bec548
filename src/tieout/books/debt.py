"""Total debt adds up the lines of one date, so those must all be from one balance sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tieout.books.item import agree
from tieout.books.sources import Sources, Trust
from tieout.core.ledger import Fact
from tieout.core.period import Span

Layout = Mapping[str | None, Fact]  # one document's debt at one date, by line


def strays_of_debt(parts: Sequence[Fact], sources: Sources) -> Iterator[Fact]:
    """Those of the figures of debt that would make the sum at their date too large or too small.

    They are from a filing that divides the debt otherwise than the one that stands, or from a summary that lacks some
    of the nearest balance sheet's lines. They remain rows.
    """
    dated = [(span, fact) for fact in parts if fact.period and (span := sources.calendar.span(fact.period))]
    layouts: dict[Span, dict[str, dict[str | None, Fact]]] = defaultdict(lambda: defaultdict(dict))
    for span, fact in sorted(dated, key=lambda each: (sources.ages[each[1].document], sources.rank(each[1]))):
        layouts[span][fact.document].setdefault(fact.line, fact)
    sheets = {span: sheet for span, each in layouts.items() if (sheet := _balance_sheet(list(each.values()), sources))}
    for span, fact in dated:
        own = layouts[span][fact.document]
        if sheet := sheets.get(span):
            fits = own.keys() == sheet.keys() or _repeats(fact, sheet)
        else:
            nearest = min(sheets, key=lambda other: abs(other.last - span.last), default=None)
            fits = nearest is None or own.keys() == sheets[nearest].keys()
        if not fits:
            yield fact


def _balance_sheet(latest_first: Sequence[Layout], sources: Sources) -> Layout | None:
    """The latest, unless an earlier one has all its figures and more, such as a current portion from the notes."""
    stated = [each for each in latest_first if Trust.STATEMENT in map(sources.trust, each.values())]
    alike = (each for each in stated if all(_repeats(fact, each) for fact in stated[0].values()))
    return max(alike, key=len, default=None)


def _repeats(fact: Fact, layout: Layout) -> bool:
    return fact.line in layout and agree(fact, layout[fact.line])
