"""Total debt adds up the lines of one date, so those must all be from one balance sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tieout.books.item import agree
from tieout.books.sources import Sources, Trust
from tieout.core.ledger import Fact
from tieout.core.period import Span

Layout = Mapping[str | None, Fact]  # one document's debt at one date, by line


def strays_of_debt(parts: Sequence[Fact], sources: Sources) -> Iterator[Fact]:
    """The figures of a filing that divides a date's debt otherwise than the one that stands. They remain rows."""
    dated = [(span, fact) for fact in parts if (span := sources.span_of(fact))]
    layouts: dict[Span, dict[str, dict[str | None, Fact]]] = defaultdict(lambda: defaultdict(dict))
    for span, fact in sorted(dated, key=lambda each: (sources.ages[each[1].document], sources.rank(each[1]))):
        layouts[span][fact.document].setdefault(fact.line, fact)
    standing = {span: _standing(list(each.values()), sources) for span, each in layouts.items()}
    for span, fact in dated:
        if layouts[span][fact.document].keys() != standing[span].keys() and not _repeats(fact, standing[span]):
            yield fact


def _standing(latest_first: Sequence[Layout], sources: Sources) -> Layout:
    """The latest balance sheet's, unless an earlier one has its figures and more, such as a note's current portion."""
    stated = [each for each in latest_first if Trust.STATEMENT in map(sources.trust, each.values())] or latest_first
    return max((each for each in stated if all(_repeats(fact, each) for fact in stated[0].values())), key=len)


def _repeats(fact: Fact, layout: Layout) -> bool:
    return fact.line in layout and agree(fact, layout[fact.line])
