"""The parts of a query that are one figure: a leaf, arithmetic on leaves, or a move over time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from itertools import product
from math import prod

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.language.numbers import number_in
from tieout.language.query import Query
from tieout.ledger.bases.words import senses_of
from tieout.ledger.lines import LINES
from tieout.program.bound import Bound
from tieout.program.metrics import Binder
from tieout.resolve.leaves import MOVES, wanted_by
from tieout.resolve.measure import Measure, Move, Wanted
from tieout.resolve.scope import Scope, UnresolvedError, quarters_back
from tieout.resolve.timing import undated_words

KEPT, UNLIKELY = 4, 0.02
GUESSED = 0.75  # the chance of an operand that the question leaves unsaid
_JOINTS = {"add": (" + ", " plus "), "sub": (" - ", " less "), "mul": (" * ", " times "), "div": (" / ", " over ")}
_OVER_TIME = {"change": "({1} - {0})", "growth": "growth({1}, {0})", "times": "({1} / {0})"}
_MOVE_TITLES = {"change": "change in", "growth": "growth in", "cagr": "compound growth in", "times": "multiple of"}
_GAIN = re.compile(r"gain|benefit|credit|income|proceeds|recover|reversal", re.IGNORECASE)
_COST = re.compile(r"expense|cost|sales|revenue", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Figure:
    """One reading of a part of a query. A number of the question has no books."""

    measure: Measure
    span: Span
    probability: float
    books: Books | None = None
    since: Span | None = None  # where it is a move or is taken over several periods
    level: "Figure | None" = None  # what moved
    is_percentage: bool = False  # a number of the question that is one
    operands: tuple["Figure", ...] = ()

    @property
    def sources(self) -> list[Books]:
        """Its own books, and those of its operands."""
        return [*filter(None, [self.books]), *(books for each in self.operands for books in each.sources)]

    @property
    def bound(self) -> Bound | None:
        return self.measure.bind(self.span)

    def unsigned(self) -> "Figure":
        return replace(self, measure=self.measure.unsigned())


def figures_of(node: Query, scope: Scope) -> list[Figure]:
    """The likeliest readings. Raises UnresolvedError where there are none."""
    match node.name:
        case "x":
            found = _leaf(node, scope.within(node), None)
        case "num":
            found = [_number(node.words())]
        case "add" | "sub" | "mul" | "div" | "excl" | "share" | "margin" | "per_share":
            found = _printed_share(node, scope)
            try:
                found += _arithmetic(node, scope)
            except UnresolvedError:
                if not found:
                    raise
        case "change" | "growth" | "cagr" | "times":
            found = list(moves_of(node, scope, node.name))
        case "total" | "mean" | "held":
            found = list(_over_periods(node, scope))
        case "low" | "high" | "mid":
            found = [_end(each, node.name) for each in figures_of(node.operands[0], scope)]
        case _:
            raise UnresolvedError("The question does not ask for one figure.")
    if not (found := sorted((each for each in found if each.bound), key=lambda each: -each.probability)[:KEPT]):
        words = next(each for each in node.walk() if each.name in ("x", "num")).words()
        raise UnresolvedError(f'No figure fits the words "{words}"{f" for {scope.when}" if scope.when else ""}.')
    return found


def together(nodes: Sequence[Query], scope: Scope) -> Iterator[list[Figure]]:
    """Readings of several operands. Those with no period of their own share the first one's."""
    lead = next((node for node in nodes if node.name != "num"), nodes[0])
    has_own_period = any(each.spans("at") or each.spans("co") for each in lead.walk())
    for first in figures_of(lead, scope):
        rest = scope if has_own_period else replace(scope, span=first.span)
        try:
            yield from map(list, product(*([first] if node is lead else figures_of(node, rest)[:2] for node in nodes)))
        except UnresolvedError:
            if first.probability > 0.5:
                raise


def moves_of(node: Query, scope: Scope, kind: str) -> Iterator[Figure]:
    """Those that are worked out from two periods, and those that a filing prints."""
    [inner], since = node.operands, node.words("since")
    levels = _leaf(inner, scope.within(inner), MOVES.get(kind)) if inner.name == "x" else figures_of(inner, scope)
    # Each year's figure on such a basis is adjusted against the year before it, so two of them give no growth.
    is_only_printed = any(
        senses_of(f"{each} sales") & {"organic", "constant_currency"} for each in inner.spans("basis")
    )
    for level in (each for each in levels if each.measure.is_move or not is_only_printed):
        starts = _starts(level, since, scope)
        if level.measure.is_move:
            if starts[0] == level.span.earlier(4):
                yield level
        elif start := next((each for each in starts if level.measure.bind(each)), None):
            yield _move(level, start, kind)


def _leaf(node: Query, scope: Scope, move: Move | None) -> list[Figure]:
    if node.operands or any(node.operation(setting) for setting in ("of", "at", "co")):
        raise UnresolvedError("The question does not ask for one figure.")
    wanted, timing = wanted_by(node, scope.text, move), scope.timing
    wanted = replace(wanted, what=" ".join((*undated_words(scope.when), wanted.what)))
    found = [Figure(e.measure, e.span, e.probability, scope.books) for e in scope.resolver.resolve(wanted, timing)]
    unexplained = 1 - sum(each.probability for each in found)
    if wanted.owners and unexplained > 0.2:
        found += [replace(each, probability=each.probability * unexplained) for each in _for_part(wanted, scope)]
    return [each for each in found if each.probability > UNLIKELY]


def _for_part(wanted: Wanted, scope: Scope) -> Iterator[Figure]:
    """A metric that is worked out from a part's own rows, such as a segment's margin."""
    resolver = scope.resolver
    chances: dict[str, float] = {}

    @cache
    def part_line(name: str, span: Span) -> Bound | None:
        line = Wanted(LINES[name].title, wanted.owners, wanted.bases)
        best = next(iter(resolver.resolve(line, replace(scope, span=span).timing)), None)
        if best is None or best.probability < 0.3 or best.measure.name:
            return None
        chances.setdefault(name, best.probability)
        return (best.measure.unsigned() if LINES[name].sign == "positive" else best.measure).bind(best.span)

    for whole in resolver.resolve(replace(wanted, owners=(), bases=(), move=None), scope.timing)[:2]:
        if (name := whole.measure.name) and name not in LINES and whole.probability > 0.2:
            binder = Binder(part_line, metrics=resolver.catalog.metrics)
            measure = Measure(
                f"{whole.measure.title} ({', '.join(wanted.owners)})", partial(binder.bind, name), name=name
            )
            if measure.bind(whole.span):
                yield Figure(measure, whole.span, prod(chances.values()) * whole.probability**0.5, scope.books)


def _number(span: str) -> Figure:
    if (number := number_in(span)) is None:
        raise UnresolvedError(f'"{span}" is no number.')
    bound = Bound(f"{number.value:f}")
    return Figure(Measure(span, lambda _: bound), Span(0, 0), 1, is_percentage=number.unit == "percent")


def _arithmetic(node: Query, scope: Scope) -> Iterator[Figure]:
    name, nodes, chance = node.name, node.operands, 1.0
    if len(nodes) == 1:
        nodes, chance = [nodes[0], _unsaid(node)], GUESSED if name == "share" else 1
    for operands in together(nodes, scope):
        is_signed = name in ("sub", "add") and len({each.measure.title for each in operands}) == 1
        operands = [each if is_signed else each.unsigned() for each in operands]
        slots = ["({} / 100)" if each.is_percentage and name in ("mul", "div") else "{}" for each in operands]
        titles = [_title(each, operands) for each in operands]
        if name == "excl":
            is_cost = bool(_COST.search(titles[0]))
            signs = (
                " - " if is_cost or _GAIN.search(each.words() or title) else " + "
                for each, title in zip(nodes[1:], titles[1:], strict=True)
            )
            template, title = "({}" + "".join(f"{sign}abs({{}})" for sign in signs) + ")", " without ".join(titles)
        elif name in ("share", "margin"):
            template, title = "percent({} / {})", " as a percentage of ".join(titles)
        else:
            sign, joint = _JOINTS.get(name, _JOINTS["div"])
            template, title = f"({sign.join(slots)})", joint.join(titles)
        if len({each.bound for each in operands}) == len(operands):
            yield _composed(template, title, operands, chance)


def _printed_share(node: Query, scope: Scope) -> list[Figure]:
    """A share that a filing prints as a percentage."""
    part, *whole = node.operands
    if node.name != "share" or any(each.name != "x" or each.operation("of") for each in node.operands):
        return []
    wanted, scope = wanted_by(part, "percent"), scope.within(part)
    what = " ".join(dict.fromkeys((wanted.what, "percentage of", *(each.words() for each in whole))))
    found = scope.resolver.resolve(replace(wanted, what=what), scope.timing)
    return [
        Figure(each.measure, each.span, each.probability, scope.books)
        for each in found
        if each.measure.item and each.measure.item.facts[0].unit == "percent" and each.probability > UNLIKELY
    ]


def _unsaid(node: Query) -> Query:
    """What a figure is taken over, where the question does not say."""
    leaf = next(each for each in node.walk() if each.name == "x")
    of_part = tuple(setting for setting in leaf.settings if setting[0] == "of")
    if node.name == "share" and of_part:
        return replace(leaf, settings=tuple(setting for setting in leaf.settings if setting not in of_part))
    return Query("x", ("diluted shares",)) if node.name == "per_share" else Query("x", ("revenue",), of_part)


def _title(figure: Figure, among: Sequence[Figure]) -> str:
    """With its company and period, where the operands differ in them."""
    others = [each for each in among if each.books]
    whose = f"{figure.books.company} " if figure.books and len({each.books for each in others}) > 1 else ""
    when = f" for {figure.span}" if figure.books and len({each.span for each in others}) > 1 else ""
    return f"{whose}{figure.measure.title}{when}"


def _composed(template: str, title: str, operands: Sequence[Figure], chance: float) -> Figure:
    lead = next((each for each in operands if each.books), operands[0])

    def bind(span: Span) -> Bound | None:
        """Each operand keeps its distance from the first."""
        spans = (
            Span(
                each.span.last + span.last - lead.span.last,
                span.quarters if each.span.quarters == lead.span.quarters else each.span.quarters,
            )
            for each in operands
        )
        bounds = [bound for each, own in zip(operands, spans, strict=True) if (bound := each.measure.bind(own))]
        return Bound.of(template, *bounds) if len(bounds) == len(operands) else None

    chance *= prod(each.probability for each in operands)
    return Figure(Measure(title, bind), lead.span, chance, lead.books, operands=tuple(operands))


def _starts(level: Figure, since: str, scope: Scope) -> list[Span]:
    """The periods that a move may be from, the likeliest first."""
    span = level.span
    if since and (back := quarters_back(since)) is not None:
        return [span.earlier(back)]
    if since:
        named = replace(scope, when=scope.completed(since), back=0, span=None).timing
        if not any(when.clue.month or when.clue.quarter or when.clue.has_length for when in named.whens):
            return [Span.of(named.lasts[0].year, span.quarter, span.quarters), named.lasts[0].closing]
        return [Span(each.last, span.quarters) for each in named.lasts]
    timing = replace(scope, span=None).timing
    if years := max((when.years for when in timing.whens), default=0):
        return [span.earlier(4 * years)]
    if len(spans := timing.ending(span)) > 1:
        return [spans[0]]
    return [span.earlier(4), Span.of(span.year - 1).closing]


def _move(level: Figure, start: Span, kind: str) -> Figure:
    measure, lag = level.measure.unsigned(), level.span.last - start.last
    template = _OVER_TIME.get(kind, f"cagr({{1}}, {{0}}, {Decimal(lag) / 4})")

    def bind(span: Span) -> Bound | None:
        spans = Span(span.last - lag, start.quarters), span
        ends = [bound.named(f"{measure.title[:40]} in {each}") for each in spans if (bound := measure.bind(each))]
        return Bound.of(template, *ends) if lag > 0 and len({*map(measure.bind, spans)} - {None}) == 2 else None

    moved = Measure(f"{_MOVE_TITLES[kind]} {measure.title}", bind)
    return replace(level, measure=moved, since=start, level=replace(level, measure=measure))


def _over_periods(node: Query, scope: Scope) -> Iterator[Figure]:
    for figure in figures_of(node.operands[0], scope):
        last, measure = figure.span, figure.measure.unsigned()
        spans = replace(scope, span=None).timing.ending(last)
        if len(spans) < len(replace(scope, span=None).timing.readings[0]):
            continue  # it is dated otherwise than the range that was asked for
        if node.name == "held" or (node.name == "mean" and len(spans) == 1):
            spans = last.earlier(last.quarters or 4).closing, last.closing
        function, word = ("sum", "total") if node.name == "total" else ("average", "average")

        def bind(
            span: Span, measure: Measure = measure, spans: Sequence[Span] = spans, function: str = function
        ) -> Bound | None:
            bounds = [bound for each in spans if (bound := measure.bind(each.earlier(spans[-1].last - span.last)))]
            return Bound.call(function, bounds) if len(set(bounds)) == len(spans) else None

        since = spans[0] if node.name != "held" else None
        yield (
            figure
            if len(spans) == 1
            else replace(figure, measure=Measure(f"{word} {measure.title}", bind), since=since)
        )


def _end(figure: Figure, which: str) -> Figure:
    """A figure that is no range is its own midpoint, and may be one end of a range that was not read as one."""
    if (ends := figure.measure.ends) is None:
        return replace(figure, probability=figure.probability * (1 if which == "mid" else 0.5))
    bind = {"low": ends[0], "high": ends[1]}.get(which, figure.measure.bind)
    title = f"{'midpoint' if which == 'mid' else f'{which} end'} of {figure.measure.title}"
    return replace(figure, measure=Measure(title, bind))
