"""The move of a figure whose reason is asked for. A sentence that prints it is about that owner and period."""

from dataclasses import dataclass, replace

from tieout.core.quantity import Quantity
from tieout.language.query import Parse, Query
from tieout.models.words import terms
from tieout.resolve.ranking import rank
from tieout.resolve.reading import Reading
from tieout.resolve.scope import Scope

LEAST_CHANCE = 0.3
_MOVES = "change", "growth", "fall", "up", "down", "positive", "negative"


@dataclass(frozen=True)
class Move:
    reading: Reading
    direction: int
    amounts: tuple[float, ...]  # the two levels and their difference, without signs
    percentages: tuple[float, ...]  # its growth, or the same three where it is a rate
    label: frozenset[str]  # the terms by which the filing knows it


def move_of(parse: Parse, why: Query, scope: Scope) -> Move | None:
    """None where the books do not have the figure for both periods."""
    [figure] = why.operands
    since = tuple(setting for each in why.walk() for setting in each.settings if setting[0] == "since")
    while figure.name in _MOVES:
        [figure] = figure.operands
    query = parse.query.replacing(why, Query("change", (figure,), since[:1]))
    if query.wants_words or figure.name == "both":
        return None
    best = rank([Parse(query, 1)], replace(scope, company="", when="", back=0)).best
    if best is None or best.probability < LEAST_CHANCE or not isinstance(change := best.result.value, Quantity):
        return None
    levels = [float(each.value) for each in best.result.parts if isinstance(each, Quantity)]
    sizes = tuple(abs(each) for each in (float(change.value), *levels))
    growth = (100 * sizes[0] / sizes[2],) if len(sizes) == 3 and sizes[2] else ()
    level = best.program.figures[0].level or best.program.figures[0]
    label = frozenset(terms(level.measure.title.partition(" (")[0]))
    amounts, percentages = ((), sizes) if change.unit == "percent" else (sizes, growth)
    return Move(best, (change.value > 0) - (change.value < 0), amounts, percentages, label)
