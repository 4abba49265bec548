"""From a part of a query to its readings: which leaves are resolved, and for which periods."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from heapq import nlargest
from math import prod

from tieout.core.period import Span
from tieout.language.query import Query
from tieout.resolve.figures.arithmetic import number, worked_out
from tieout.resolve.figures.exclusions import (
    SETS_ASIDE,
    as_it_stands,
    is_printed_without,
    moves_the_top_alone,
    never_had,
)
from tieout.resolve.figures.figure import GUESSED, IMPLAUSIBLE, KINDRED, ODD, Figure, composed, preferred, weighed
from tieout.resolve.figures.layout import is_in_one_schedule
from tieout.resolve.figures.leaf import by_name, resolved
from tieout.resolve.figures.moves import moves, restatement, restating
from tieout.resolve.figures.periods import held, over, reaching, since_the_start_of, yearly
from tieout.resolve.figures.quotients import (
    is_a_percentage,
    printed_quotients,
    printed_ratios,
    spelled_out,
    with_its_whole,
)
from tieout.resolve.figures.ranges import ends_of
from tieout.resolve.leaves import MOVES
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.timing import Timing

KEPT, MOST_CHOICES = 4, 10
_OVER_TIME = frozenset({"change", "growth", "cagr", "times", "total", "mean"})


def figures_of(node: Query, scope: Scope) -> list[Figure]:
    """The likeliest readings. Raises UnresolvedError where there are none."""
    match node.name:
        case "x":
            found = resolved(node, scope)
        case "num":
            found = [number(node.words())]
        case "add" | "mul":
            found = worked_out(node.name, node.operands, together(node.operands, scope))
        case "div":
            found = _ratios(node, scope)
        case "sub" | "excl":
            found = _without(node, scope)
        case "share" | "margin" | "per_share":
            found = _quotients(node, scope)
        case "change" | "growth" | "cagr" | "times":
            found = list(moves_of(node, scope, node.name))
        case "total":
            found = _total(node, scope)
        case "mean" | "held":
            found = _over_periods(node, scope)
        case "yearly":
            found = list(filter(None, map(yearly, _operand(node.operands[0], scope))))
        case "low" | "high" | "mid":
            found = ends_of(figures_of(node.operands[0], scope), node.name)
        case _:
            raise UnresolvedError("The question does not ask for one figure.")
    if not (found := nlargest(KEPT, (each for each in found if each.bound), key=lambda each: each.probability)):
        words = next(each for each in node.walk() if each.name in ("x", "num")).words()
        raise UnresolvedError(f'No figure fits the words "{words}"{f" for {scope.when}" if scope.when else ""}.')
    whole = sum(each.probability for each in found)
    return [each.scaled(1 / whole) for each in found] if whole > 1 else found


def together(nodes: Sequence[Query], scope: Scope) -> Iterator[list[Figure]]:
    """The likeliest readings of several operands. Those with no period of their own share that of the first flow."""
    sharing = [place for place, node in enumerate(nodes) if node.leaves and not _stands_apart(node)]
    place, leads = _lead(nodes, sharing or [0], scope)
    for span in dict.fromkeys(each.span for each in leads):
        own, shared = [each for each in leads if each.span == span], replace(scope, span=span) if sharing else scope
        try:
            readings: list[list[Figure]] = []
            for at, node in enumerate(nodes):
                found = own if at == place else _operand(node, shared)
                # Two names of one line, side by side, mean two rows.
                is_taken = at != place and any(found[0].bound == each[0].bound for each in readings)
                readings.append(figures_of(node, shared) if is_taken else found)
            yield from _likeliest(readings)
        except UnresolvedError:
            if sum(each.probability for each in own) > 0.5:
                raise


def moves_of(node: Query, scope: Scope, kind: str) -> Iterator[Figure]:
    """Those that are worked out from two periods, and those that a filing prints."""
    [inner] = node.operands
    if versions := restating(node):
        restated = (restatement(now, first, kind) for now, first in together(versions, scope))
        if not (found := list(filter(None, restated))):
            raise UnresolvedError(f'The filings show no restatement of "{inner.leaves[0].words()}" for that period.')
        return iter(found)
    moved = partial(moves, node=node, scope=_own(inner, scope), kind=kind, rivals=partial(_at, inner, scope))
    if inner.name != "x":
        return iter(moved(_at_the_end(inner, scope)))
    line = by_name(inner, scope)
    return iter((line and moved([line])) or moved(resolved(inner, scope, MOVES.get(kind))))


def _operand(node: Query, scope: Scope) -> list[Figure]:
    line = by_name(node, scope) if node.name == "x" else None
    return [line] if line else figures_of(node, scope)


def _stands_apart(node: Query) -> bool:
    return all(leaf.spans("at") or leaf.spans("co") for leaf in node.leaves)


def _lead(nodes: Sequence[Query], places: Sequence[int], scope: Scope) -> tuple[int, list[Figure]]:
    """The operand that settles the period, with its readings. A balance does so only where there is no flow."""
    first = _operand(nodes[places[0]], scope)
    if places[1:] and not first[0].has_flow and len(scope.timing.readings) > 1:
        for place in places[1:]:
            if (others := _operand(nodes[place], scope))[0].has_flow:
                return place, others
    return places[0], first


def _likeliest(readings: Sequence[Sequence[Figure]]) -> list[list[Figure]]:
    """Of the ways to take one reading of each operand."""
    choices: list[list[Figure]] = [[]]
    for own in readings:
        longer = ([*choice, figure] for choice in choices for figure in own)
        choices = nlargest(MOST_CHOICES, longer, key=lambda choice: prod(each.probability for each in choice))
    return choices


def _own(node: Query, scope: Scope) -> Scope:
    """With the company and the period of the node's leaves, where they have their own."""
    return scope.within(node.leaves[0]) if node.leaves and _stands_apart(node) else scope


def _timing(node: Query, scope: Scope) -> Timing:
    """The whole period that was asked for, though another operand may have settled its end."""
    scope = _own(node, scope)
    return (replace(scope, span=None) if scope.when else scope).timing


def _at(node: Query, scope: Scope, span: Span) -> list[Figure]:
    """Its readings for another period."""
    scope = replace(_own(node, scope), span=span)
    if node.name == "x":
        settings = tuple(each for each in node.settings if each[0] not in ("at", "co"))
        return resolved(replace(node, settings=settings), scope)
    if not any(each.name in _OVER_TIME or each.spans("at") or each.spans("co") for each in node.walk()):
        with suppress(UnresolvedError):
            return figures_of(node, scope)
    return []


def _at_the_end(node: Query, scope: Scope) -> list[Figure]:
    """Readings for the last period of a range, which is not for any operation inside the node to range over."""
    timing = _own(node, scope).timing
    if len(timing.readings[0]) > 1 and any(each.name in _OVER_TIME for each in node.walk()):
        scope = replace(scope, when="", back=0, span=timing.lasts[0])
    return _operand(node, scope)


def _total(node: Query, scope: Scope) -> list[Figure]:
    """Quarters that are printed only together have their total all the same."""
    [inner] = node.operands
    spans = _timing(inner, scope).readings[0]
    joined, summed = Span(spans[-1].last, spans[-1].last - spans[0].last + spans[0].quarters), list[Figure]()
    if inner.name != "x" or len(spans) == 1 or not joined.quarters == sum(each.quarters for each in spans) <= 4:
        return _over_periods(node, scope)
    with suppress(UnresolvedError):
        summed = [each for each in _over_periods(node, scope) if each.bound]
    at_once = (each for each in _at(inner, scope, joined) if each.pace == 1 and each.span == joined)
    return preferred(summed, (each.derived("total", each.measure, spans[0]) for each in at_once))


def _over_periods(node: Query, scope: Scope) -> list[Figure]:
    [inner] = node.operands
    timing, rivals = _timing(inner, scope), list[tuple[Figure, float]]()
    for figure in _at_the_end(inner, scope):
        spans = timing.ending(figure.span)
        if len({each.quarters for each in spans}) > 1 and any(when.ends_range for when in timing.whens):
            if node.name == "total" and spans[0].quarter == 4 and spans[0].quarters in (0, 4) and figure.pace == 1:
                rivals.append((since_the_start_of(figure, spans[0].year + (not spans[0].quarters)), 1))
            continue
        if node.name == "held" or (node.name == "mean" and len(spans) == 1):
            is_an_average = "average" in figure.measure.title.lower() or not (figure.is_balance or figure.pace)
            rivals.append((figure if is_an_average else held(figure), IMPLAUSIBLE if figure.pace else 1))
        elif len(spans) < len(timing.readings[0]):
            rivals += [(each, 1) for each in _falling_due(node, scope, figure, timing.readings[0])]
        elif len(spans) > 1:
            reached = reaching(figure, spans, partial(_at, inner, scope)) or figure
            is_odd = node.name == "total" and figure.is_balance
            rivals.append((over(reached, node.name, spans), IMPLAUSIBLE if is_odd else 1))
        else:
            rivals.append((figure, 1 if figure.has_flow or figure.measure.name else IMPLAUSIBLE))
    return weighed(rivals)


def _falling_due(node: Query, scope: Scope, last: Figure, spans: Sequence[Span]) -> Iterator[Figure]:
    """A schedule has a row for each year to come, and is dated by its own balance sheet."""
    [inner], rows = node.operands, list[Figure]()
    if inner.name != "x" or last.probability < IMPLAUSIBLE or not last.facts:
        return
    for span in spans[:-1]:
        others = resolved(inner, replace(scope, when=str(span), span=None))
        rows += [each for each in others if each.facts and is_in_one_schedule(each, last)][:1]
    if len({each.bound for each in (*rows, last)}) == len(spans):
        function, word = ("sum", "total") if node.name == "total" else ("average", "average")
        title = f"{word} {inner.words()}, {spans[0]} to {spans[-1]}"
        template = f"{function}({', '.join(['{}'] * len(spans))})"
        figure = composed("add", template, title, [each.unsigned() for each in (*rows, last)])
        # That every year has its row in one schedule bears out the reading of the last.
        yield from weighed([(replace(figure, probability=last.probability), KINDRED)])


def _without(node: Query, scope: Scope) -> list[Figure]:
    """A difference. Where it sets something aside, a filing may print the result, or never have included that."""
    base, *items = node.operands
    if node.name == "excl" and (of_a_rate := _from_the_numerator(base, items, scope)):
        return of_a_rate
    if not (base.name == "x" and (node.name == "excl" or SETS_ASIDE.search(scope.text))):
        return worked_out(node.name, node.operands, together(node.operands, scope))
    words = " ".join(leaf.words("of") or leaf.words() for item in items for leaf in item.leaves)
    leaf = replace(base, settings=(*base.settings, ("basis", f"excluding {words}")))
    rows = (each for each in resolved(leaf, scope) if is_printed_without(each, words))
    printed = [each if each.facts[0].origin == "table" else each.scaled(ODD) for each in rows]
    try:
        choices = list(together(node.operands, scope))
    except UnresolvedError:
        if not printed:
            raise
        return printed
    apart = [choice for choice in choices if all(never_had(choice[0], item) for item in choice[1:])]
    worked = worked_out(node.name, node.operands, (choice for choice in choices if choice not in apart))
    return preferred(printed, [*map(as_it_stands, apart), *worked])


def _from_the_numerator(rate: Query, items: Sequence[Query], scope: Scope) -> list[Figure]:
    """A margin or a tax rate without an amount. None, where the figure is no rate or the items are rates too."""
    rate = (spelled_out(rate, scope) if rate.name == "x" else None) or rate
    if rate.name not in ("share", "margin"):
        return []
    top, *bottom = with_its_whole(rate)
    with suppress(UnresolvedError):
        found = figures_of(Query("share", (Query("excl", (top, *items)), *bottom)), scope)
        return [each for each in found if each.quantity and each.operands and moves_the_top_alone(each)]
    return []


def _ratios(node: Query, scope: Scope) -> list[Figure]:
    """A ratio that a table prints under the asker's own words is that row, as "earnings per ADS" is."""
    printed = printed_ratios(node, scope)
    try:
        return preferred(printed, worked_out(node.name, node.operands, together(node.operands, scope)))
    except UnresolvedError:
        if not printed:
            raise
        return printed


def _quotients(node: Query, scope: Scope) -> list[Figure]:
    """A share, a margin or a figure per share: worked out, or else as a filing prints it."""
    if not (node.leaves or node.operands[1:]):
        raise UnresolvedError("The question does not say of what.")
    if node.name == "margin" and is_a_percentage(node.operands[0], scope):
        return figures_of(node.operands[0], scope)
    nodes, failure = with_its_whole(node), None
    try:
        choices = list(together(nodes, scope))
    except UnresolvedError as error:
        choices, failure = [], error
    if node.name == "per_share":
        choices = [each for each in choices if "/" not in (each[0].unit or "")]
    if node.name == "share" and choices and choices[0][0].measure.item and choices[0][0].unit == "percent":
        return [each for each in figures_of(nodes[0], scope) if each.unit == "percent"]  # it is printed as a share
    is_guessed = node.name == "share" and len(node.operands) == 1 and not node.leaves[0].spans("of")
    worked = [each.scaled(GUESSED if is_guessed else 1) for each in worked_out(node.name, nodes, choices)]
    is_settled = node.name != "per_share" and any(each.probability > 0.9 for each in worked)
    printed = [] if is_settled else printed_quotients(node, scope)
    if failure and not printed:
        raise failure
    return preferred(printed, worked) if node.name == "per_share" else [*printed, *worked]
