"""A standard line for one part of a company, such as a segment's operating income."""

import numpy as np

from tieout.core.caching import cached_on_first
from tieout.core.period import Span
from tieout.ledger.lines import LINES
from tieout.plan.index import Index, Target, Terms, terms_of
from tieout.plan.link import LIGHT
from tieout.program.bound import Bound
from tieout.program.metrics import aliases_of

MOST_UNSAID = 0.75  # the weight of a row's words that name neither the line nor the segment


def segment_line(index: Index, segment: Terms, name: str, span: Span) -> Bound | None:
    for target in _rows(index, segment, name):
        if target.series and (bound := target.series.at(span)):
            return Bound.of("abs({})", bound) if LINES[name].sign == "positive" else bound
    return None


@cached_on_first(128)
def _rows(index: Index, segment: Terms, name: str) -> list[Target]:
    if name not in LINES:
        return []
    aliases = [terms_of(alias) for alias in aliases_of(name)]
    near = np.minimum.reduce([index.strengths(term) for term in segment])
    found = []
    for target in (index.targets[number] for number in np.flatnonzero(near)):
        fact, own = target.fact, target.label | target.path | target.qualifier
        if not fact or fact.origin != "table" or fact.unit == "percent" or fact.line:
            continue
        if not segment <= own | target.heading:
            continue
        # One of the two is in the row's own words; the other may be in its table's title.
        where = own | target.heading if segment <= own and target.label - LIGHT <= segment else own
        for alias in (alias for alias in aliases if alias <= where):
            left_over = (target.label | target.qualifier) - alias - segment - LIGHT
            unsaid = sum(map(index.weight, left_over)) + sum(map(index.weight, target.path - alias - segment)) / 8
            found.append((unsaid + 0.2 * (not segment <= own) + 0.2 * (not alias <= own), target))
    return list(
        dict.fromkeys(target for unsaid, target in sorted(found, key=lambda each: each[0]) if unsaid < MOST_UNSAID)
    )
