"""The figures of a feed that may stand beside a company's filings."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from tieout.books.item import Item, agree
from tieout.books.sources import Sources
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.ledger.lines import LINES

FEWEST_LINES = 3  # of a statement, for a filing to cover that statement's period


def filling(fed: Iterable[Fact], lines: Mapping[str, Item], sources: Sources) -> dict[str, list[Fact]]:
    """By line, those for periods that the filings do not cover, where the feed and the filings mean the same thing."""
    printed = defaultdict(set)
    for name, series in lines.items():
        for span in series.by_span:
            printed[LINES[name].statement, span].add(name)
    covered = {key for key, names in printed.items() if len(names) >= FEWEST_LINES}
    by_line = defaultdict(list)
    # A cover's count of shares is from some weeks later, so the balance sheet's comes first for the period's end.
    for fact in sorted(fed, key=lambda fact: (fact.concept or "").startswith("dei:")):
        by_line[fact.line or ""].append(fact)
    gaps = {name: list(_gaps(Item(facts, sources), lines.get(name), covered)) for name, facts in by_line.items()}
    return {name: facts for name, facts in gaps.items() if facts}


def _gaps(feed: Item, own: Item | None, covered: Container[tuple[str, Span]]) -> Iterator[Fact]:
    statement = LINES[feed.facts[0].line or ""].statement
    shared = [span for span in feed.by_span if own and span in own.by_span]
    differing = [span for span in shared if own and not agree(own.by_span[span][0], feed.by_span[span][0])]
    if shared and differing == shared:
        return  # the tag is not what the filings print under that name, or the shares have since been split
    for span, facts in feed.by_span.items():
        is_part = any(other.last - other.quarters < span.last <= other.last for other in differing)
        if not (is_part or (statement, span) in covered or (own and own.at(span))):
            yield facts[0]
    last_day = max((fact.end for fact in (own.facts if own else ()) if fact.end), default=None)
    # A cover counts its shares on a day of its own.
    yield from (f for f in feed.loose if f.end and not f.start and (last_day is None or f.end > last_day))
