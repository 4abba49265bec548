"""What a question leaves out may not be in the figure to begin with, as goodwill is not in other intangibles."""

import re
from collections.abc import Sequence

from tieout.books.item import Item
from tieout.plan.measures import Measure, Measures

MOST_MEASURES = 8
_A_WHOLE = re.compile(
    r"total|\bnet\b|gross|profit|earnings|result|consolidated|worldwide|sales|revenue|operating|before", re.I
)


def already_apart(measures: Measures, simple: Sequence[Measure]) -> list[Measure]:
    """Those that have what is left out as a row of its own beside them, and so account for its words."""
    question = measures.question
    omitted = question.negated - question.dismissed
    if not omitted:
        return []
    places = omitted | question.places_of("without")
    return [
        measure.explaining(places).having(already_apart=1)
        for measure in simple[:MOST_MEASURES]
        if (series := measure.series or measures.books.lines.get(measure.name or ""))
        and measure.kind != "segment"
        and all(measure.explained.get(place, 0) < 0.75 for place in omitted)
        and _has_sibling(measures, series, omitted)
    ]


def _has_sibling(measures: Measures, series: Item, omitted: frozenset[int]) -> bool:
    return any(
        (other := row.fact) and other.path == fact.path and omitted <= measures.linker.explain(row.label).keys()
        for fact in {fact.source: fact for fact in series.facts}.values()
        if fact.origin == "table" and not _A_WHOLE.search(fact.label)
        for row in measures.index.rows_of(fact.source)
    )
