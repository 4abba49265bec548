"""The parts of a query that are true or false."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import prod

from tieout.core.errors import ProgramError
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.numbers import number_in
from tieout.language.query import Query
from tieout.program.bound import Bound
from tieout.program.metrics import Binding
from tieout.resolve.figures import Figure, moves_of, together
from tieout.resolve.measure import Measure
from tieout.resolve.program import Program
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.signs import is_the_loss_side

RELATIONS = {
    **{"gt": ">", "lt": "<", "ge": ">=", "le": "<=", "eq": "=="},
    **{"up": ">", "down": "<", "positive": ">", "negative": "<"},
}
_TURNED = str.maketrans("<>", "><")
_A_MULTIPLE = re.compile(r"ple|uble|twice|fold|times|\dx", re.IGNORECASE)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_DOLLARS = ("CAD", "AUD", "NZD", "SGD", "HKD")  # for which a bare "$" may stand
_RATES = ("percent", "ratio")


def comparisons_of(node: Query, scope: Scope) -> Iterator[Program]:
    """A range passes a test where both its ends do, so each end is a reading."""
    if any(e.name == "fall" and not (node.operands[1:] and e.leaves) for e in node.operands):
        raise UnresolvedError("Only a figure's fall can be tested, and only against something.")
    if any(each.name == "num" and f"within {each.words()}" in scope.text for each in node.operands):
        raise UnresolvedError("A number that is a tolerance is no limit.")
    sides = [each.operands[0] if each.name == "fall" else each for each in node.operands]
    if node.name in ("up", "down"):
        readings = ([figure] for figure in moves_of(node, scope, "change"))
    else:
        readings = (figures for figures in together([each for each in sides if each.name != "num"] or sides, scope))
    for figures in readings:
        for ends in product(*map(_ends, figures)):
            if len({each.bound for each in ends} - {None}) == len(ends):
                yield from _compared(node, sides, ends)


def _ends(figure: Figure) -> list[Figure]:
    def end(which: str, bind: Binding) -> Figure:
        measure = replace(figure.measure, title=f"{which} end of {figure.measure.title}", bind=bind, ends=None)
        return replace(figure, measure=measure, probability=figure.probability / 2)

    return list(map(end, ("low", "high"), figure.measure.ends)) if figure.measure.ends else [figure]


def _compared(node: Query, sides: Sequence[Query], figures: Sequence[Figure]) -> Iterator[Program]:
    relation, chance = RELATIONS[node.name], prod(each.probability for each in figures)
    if len(sides) == 1:
        is_a_move = node.name in ("up", "down")
        figure = figures[0] if is_a_move else figures[0].unsigned()
        if is_the_loss_side(node if is_a_move else sides[0], figure):
            relation = relation.translate(_TURNED) if is_a_move else "<"  # "a negative loss" is how people say a loss
        if bound := figure.bound:
            yield Program(node.name, Bound.of(f"{{}} {relation} 0", bound), chance, [figure])
        return
    figures = [each.unsigned() for each in figures]
    places = [place for place, side in enumerate(sides) if side.name != "num"] or [0, 1]
    said = zip(places, figures, strict=True)
    turned = [(node.operands[at].name == "fall") != is_the_loss_side(sides[at], figure) for at, figure in said]
    if len(figures) == 1:
        [own], [figure], [is_turned] = places, figures, turned
        relation = relation.translate(_TURNED) if is_turned != own else relation
        test = _against(relation, figure, sides[1 - own].words(), is_turned)
        if node.operands[own].name == "fall" and node.name in ("lt", "le") and figure.bound:  # a rise is no small fall
            test = Bound.of(f"({{}} and {{}} {'<' if is_turned else '>'} 0)", test, figure.bound)
        yield Program(node.name, test, chance, figures)
        return
    if all(turned):
        relation = relation.translate(_TURNED)
    else:
        figures = [_as_a_loss(f, side) if t else f for f, side, t in zip(figures, sides, turned, strict=True)]
    bounds = filter(None, (each.bound for each in figures))
    yield Program(node.name, Bound.of(f"{{}} {relation} {{}}", *bounds), chance, figures)


def _as_a_loss(figure: Figure, node: Query) -> Figure:
    def bind(span: Span) -> Bound | None:
        return (bound := figure.measure.bind(span)) and Bound.of("(-1 * {})", bound)

    title = node.words() or f"fall in {(figure.level or figure).measure.title}"
    return replace(figure, measure=Measure(title, bind))


def _against(relation: str, figure: Figure, words: str, is_turned: bool) -> Bound:
    """A figure equals a number where it rounds to it."""
    number, amount, bound = _fraction_in(words) or number_in(words), figure.quantity, figure.bound
    if number is None or bound is None:
        raise UnresolvedError(f'"{words}" is no number.')
    limit = _in_the_unit(number, amount.unit, figure.operation, words) if amount else number.value
    limit = -abs(limit) if is_turned else limit
    if relation != "==":
        return Bound.of(f"{{}} {relation} {limit:f}", bound)
    slack = Decimal(5).scaleb(int(limit.as_tuple().exponent) - 1)
    return Bound.of(f"({{0}} >= {limit - slack:f} and {{0}} <= {limit + slack:f})", bound)


def _fraction_in(words: str) -> Quantity | None:
    """As in "a third" or "three quarters"."""
    found = re.fullmatch(rf"(?:(\w+)[ -])?({'|'.join(_PARTS)})s?", words.lower())
    many = number_in(found[1] or "") if found else None
    return found and Quantity(((many.value if many else Decimal(1)) / _PARTS[found[2]]).quantize(Decimal("0.0001")))


def _in_the_unit(number: Quantity, unit: str | None, operation: str, words: str) -> Decimal:
    """A bare number beside a rate is in points, while "half" is a share and "doubled" a multiple."""
    ours, theirs = currency_of(unit), currency_of(number.unit)
    is_in_words = not any(letter.isdigit() for letter in words)
    if ours and theirs and ours != theirs and not (words.startswith("$") and ours in _DOLLARS):
        raise ProgramError(f"The filings report in {ours}, and give no rate to {theirs}.")
    is_a_rate = number.unit == "percent" or (is_in_words and 0 < number.value < 1)
    if (theirs and unit in _RATES) or (is_a_rate and unit not in _RATES):
        raise UnresolvedError(f'"{words}" is not in the unit of the figure that it is set against.')
    if number.unit == "percent":
        return number.value if unit == "percent" else number.value.scaleb(-2) + (operation == "times")
    if unit == "percent" and is_a_rate:
        return number.value * 100
    if operation == "growth" and _A_MULTIPLE.search(words):
        return (number.value - 1) * 100
    return number.value
