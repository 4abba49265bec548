"""A figure's move over time: worked out from two periods, or as a filing prints it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.period import Span
from tieout.language.query import Query
from tieout.language.shifts import quarters_back
from tieout.ledger.bases.words import senses_of
from tieout.program.bound import Bound
from tieout.resolve.figures.figure import IMPLAUSIBLE, ODD, Figure, weighed
from tieout.resolve.figures.periods import Rivals, reaching
from tieout.resolve.measure import Measure
from tieout.resolve.scope import Scope, UnresolvedError

_TEMPLATES = {"change": "({1} - {0})", "growth": "growth({1}, {0})", "times": "({1} / {0})"}
_TITLES = {"change": "change in", "growth": "growth in", "cagr": "compound growth in", "times": "multiple of"}
# Each year's figure on such a basis is adjusted against the year before it, so two of them give no growth.
_ONLY_PRINTED = frozenset({"organic", "constant_currency"})
_THE_YEARS_START = re.compile(
    r"(?:the |last |prior |fiscal )*(?:year[- ]?end|f?ye|ytd|(?:start|beginning|end) of (?:the|last) year)", re.I
)
_A_FALL = re.compile(r"\b(?:decrease|decline|reduction)", re.IGNORECASE)
_EITHER_WAY = re.compile(r"\b(?:increase|growth|change)", re.IGNORECASE)


def moves(levels: Sequence[Figure], node: Query, scope: Scope, kind: str, rivals: Rivals) -> list[Figure]:
    """From the readings of the node's operand. `scope` is the operand's own."""
    [inner] = node.operands
    bases = _ONLY_PRINTED.intersection(sense for each in inner.spans("basis") for sense in senses_of(f"{each} sales"))
    # The change in something that is itself a move, such as "sales growth", is between two of them.
    is_itself_a_move = inner.name != "x" or (kind == "change" and "growth" in senses_of(inner.words()))
    worked, printed, lost = list[Figure](), list[tuple[Figure, float]](), 0.0
    for level in levels:
        starts = _starts(level, node.words("since"), scope, kind)
        if level.measure.is_move and not is_itself_a_move:
            if kind in ("change", "growth") and level.span.last - starts[0].last == _printed_lag(level):
                printed.append((_as_printed(level, kind), _fitness(level, kind, bases)))
        elif (is_itself_a_move or not bases) and (move := next(_from_any(level, starts, kind, rivals), None)):
            worked.append(move)
        else:
            lost += level.probability * (1 - IMPLAUSIBLE)
    # A level that has no earlier figure gives its chance to a printed move, and never to another level.
    printed = [(figure.scaled(1 / (1 - lost)), weight) for figure, weight in printed]
    return weighed([*((each, 1) for each in worked), *printed])


def restating(node: Query) -> tuple[Query, Query] | None:
    """Where the move is a restatement, the queries for the figure as it stands and as it was first reported."""
    [inner] = node.operands
    said = [span for leaf in inner.leaves for span in leaf.spans("basis") if _is_the_event(span)]
    if not said and not senses_of(node.words("since")) & {"restatement", "restated", "previously_reported"}:
        return None
    now = first = node
    for leaf in inner.leaves:
        others = (each for each in leaf.settings if not (each[0] == "basis" and _is_of_restating(str(each[1]))))
        plain = replace(leaf, settings=tuple(others))
        now = now.replacing(leaf, plain)
        first = first.replacing(leaf, replace(plain, settings=(*plain.settings, ("basis", "as previously reported"))))
    return now.operands[0], first.operands[0]


def restatement(now: Figure, first: Figure, kind: str) -> Figure | None:
    """None where the two are one figure."""

    def bind(span: Span) -> Bound | None:
        before, after = first.unsigned().measure.bind(span), now.unsigned().measure.bind(span)
        return Bound.of(_TEMPLATES.get(kind, _TEMPLATES["change"]), before, after) if before and after else None

    if now.quantity == first.quantity or now.unit != first.unit:
        return None
    measure, chance = Measure(f"restatement of {now.measure.title}", bind), now.probability * first.probability
    return Figure(measure, now.span, chance, now.books, operands=(now, first), operation="sub")


def _is_of_restating(words: str) -> bool:
    return bool(senses_of(words) & {"restatement", "restated"})


def _is_the_event(words: str) -> bool:
    return senses_of(words) & {"restatement", "restated", "previously_reported"} == {"restatement"}


def _starts(level: Figure, since: str, scope: Scope, kind: str) -> list[Span]:
    """The periods that a move may be from, the likeliest first."""
    span = level.span
    year_end = Span.of(span.year - 1).closing
    if level.is_balance and _THE_YEARS_START.fullmatch(since):
        return [year_end]
    if since and (back := quarters_back(since)) is not None:
        return [span.earlier(back)]
    if since:
        named = replace(scope, when=scope.completed(since), back=0, span=None).timing
        if not any(when.clue.month or when.clue.quarter or when.clue.has_length for when in named.whens):
            starts = [Span.of(named.lasts[0].year, span.quarter, span.quarters), named.lasts[0].closing]
            return starts[::-1] if level.is_balance else starts
        # A month or a quarter that borrowed its year is the last one before the period's end.
        back = 4 * (named.lasts[0].last >= span.last and scope.completed(since) != since)
        has_length = any(when.clue.quarter or when.clue.has_length for when in named.whens)
        return [Span(each.last - back, each.quarters if has_length else span.quarters) for each in named.lasts]
    timing = replace(scope, span=None).timing
    if years := max((when.years for when in timing.whens), default=0):
        return [span.earlier(4 * years)]
    if len(spans := timing.ending(span)) > 1:
        return [spans[0]]
    if kind == "cagr":
        raise UnresolvedError("A compound rate needs a range of years: say from when.")
    if level.is_balance and span.quarters and any(when.clue.has_length for when in timing.whens):
        opening = span.earlier(span.quarters).closing
        return [opening] if span.quarters > 1 else [opening, span.earlier(4)]
    return [span.earlier(4), year_end]


def _from_any(level: Figure, starts: Sequence[Span], kind: str, rivals: Rivals) -> Iterator[Figure]:
    """Flows are compared over periods of one length."""
    for start in starts:
        if start.last >= level.span.last or (level.has_flow and start.quarters != level.span.quarters):
            continue
        reached = reaching(level, [start], rivals if start == starts[0] else lambda _: ())
        if reached and _is_dated_apart(replace(reached, span=start), reached):
            yield _move(reached.unsigned(), start, "change" if kind == "growth" and level.unit == "percent" else kind)


def _is_dated_apart(earlier: Figure, later: Figure) -> bool:
    """A figure with no date of its own may stand in for several periods."""
    return earlier.quantity != later.quantity or all(fact.end for fact in (*earlier.facts, *later.facts))


def _move(level: Figure, start: Span, kind: str) -> Figure:
    measure, lag = level.measure, level.span.last - start.last
    template = _TEMPLATES.get(kind, f"cagr({{1}}, {{0}}, {Decimal(lag) / 4})")

    def bind(span: Span) -> Bound | None:
        spans = Span(span.last - lag, span.quarters if start.quarters else 0), span
        ends = {bound: each for each in spans if (bound := measure.bind(each))}
        named = (bound.named(f"{measure.title[:40]} in {each}") for bound, each in ends.items())
        return Bound.of(template, *named) if len(ends) == 2 else None

    return level.derived(kind, Measure(f"{_TITLES[kind]} {measure.title}", bind), start)


def _printed_lag(move: Figure) -> int:
    """In quarters."""
    return 1 if any(quarters_back(f"{fact.label} {fact.qualifier}") == 1 for fact in move.facts) else 4


def _fitness(move: Figure, kind: str, bases: frozenset[str]) -> float:
    """An amount is never a growth rate, while a percentage may be all that is printed of a change."""
    if kind == "growth" and move.unit != "percent":
        return 0
    own = {*(basis for fact in move.facts for basis in fact.basis), *senses_of(move.measure.title)}
    return (1 if bases <= own else IMPLAUSIBLE) * (ODD if kind == "change" and move.unit == "percent" else 1)


def _as_printed(move: Figure, kind: str) -> Figure:
    """With a title that says it is a move. A table may print a fall with no sign, under words that say only that."""
    measure, bind = move.measure, move.measure.bind
    if not (_A_FALL.search(measure.title) or _EITHER_WAY.search(measure.title)):
        measure = replace(measure, title=f"{_TITLES[kind]} {measure.title}")
    cells = (fact for fact in move.facts if fact.origin == "table" and fact.value > 0)
    words = " ".join(f"{cell.label} {cell.column}" for cell in cells)
    if _A_FALL.search(words) and not _EITHER_WAY.search(words):
        measure = replace(measure, bind=lambda span: (bound := bind(span)) and -bound)
    return replace(move, measure=measure)
