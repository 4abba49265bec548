"""The algebra of periods: how one that no filing prints is made of those that are printed."""

from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import timedelta

from tieout.core.period import Period, Span

MOST_PARTS = 4
_SLACK_DAYS = 7
Route = list[tuple[int, Span]]  # periods to add (1) and to take away (-1)


def route_to(span: Span, printed: Iterable[Span]) -> Route | None:
    """The fewest printed periods that lead from the span's start to its end, forwards or back."""
    steps: dict[int, list[tuple[int, int, Span]]] = defaultdict(list)
    for each in printed:
        steps[each.last - each.quarters].append((each.last, 1, each))
        steps[each.last].append((each.last - each.quarters, -1, each))
    start = span.last - span.quarters
    routes: deque[tuple[int, Route]] = deque([(start, [])])
    seen = {start}
    while routes:
        here, route = routes.popleft()
        if here == span.last:
            return sorted(route, key=lambda step: (-step[0], -step[1].quarters, step[1].last))
        for there, sign, step in steps[here] if len(route) < MOST_PARTS else ():
            if there not in seen:
                seen.add(there)
                routes.append((there, [*route, (sign, step)]))
    return None


def tiling(whole: Period, pieces: Iterable[Period]) -> list[Period] | None:
    """Pieces that follow one another from the whole's first day to its last, such as its months."""
    longest = {piece.start: piece for piece in sorted(pieces, key=lambda p: p.days) if _is_inside(piece, whole)}
    day = next(
        (start for start in longest if start and whole.start and abs((start - whole.start).days) <= _SLACK_DAYS), None
    )
    found: list[Period] = []
    while day and (piece := longest.get(day)):
        found.append(piece)
        day = piece.end + timedelta(days=1)
    return found if found and abs((found[-1].end - whole.end).days) <= _SLACK_DAYS else None


def _is_inside(piece: Period, whole: Period) -> bool:
    return piece.days > 0 and (piece.end - whole.end).days <= _SLACK_DAYS
