"""One quantity over time, and the algebra of its periods."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import lru_cache

from tieout.core.ledger import Fact
from tieout.core.period import Calendar, Span
from tieout.core.quantity import currency_of
from tieout.ledger.clues import find_pieces
from tieout.ledger.lines import LINES, Line, canonical_value
from tieout.program.bound import Bound

MOST_PARTS = 4
_DATING_WORDS = re.compile(r"(?:\b(?:as|at|of|on|in|for|during|the|fiscal) |[,(–—-] ?){1,4}$", re.I)
_NOT_ADDITIVE = re.compile(
    r"\b(average|avg|per|price|rate|balance|beginning|end(ing)? of|outstanding|high|low|change|cumulative|number of)\b",
    re.I,
)


class Item:
    """The facts that print one quantity. Those of the latest filing come first, and win."""

    __slots__ = ("by_span", "facts", "line", "loose")

    def __init__(self, facts: Iterable[Fact], calendar: Calendar, line: Line | None = None) -> None:
        self.facts = list(facts)
        self.line = line  # a standard line takes its canonical sign, and any other series the printed one
        self.by_span: dict[Span, list[Fact]] = {}
        self.loose: list[Fact] = []  # undated, or off the fiscal quarters
        for fact in self.facts:
            if fact.period and (span := calendar.span(fact.period)):
                self.by_span.setdefault(span, []).append(fact)
            else:
                self.loose.append(fact)

    @property
    def title(self) -> str:
        return self.line.title if self.line else timeless(self.facts[0])

    @property
    def is_additive(self) -> bool:
        """Whether its quarters add up to its year."""
        fact = self.facts[0]
        if line := self.line or LINES.get(fact.line or ""):
            return line.additive
        countable = fact.unit in (None, "count", "shares") or fact.unit == currency_of(fact.unit)
        return countable and not _NOT_ADDITIVE.search(" ".join((*fact.path, fact.label, fact.qualifier)))

    def at(self, span: Span, *, original: bool = False) -> Bound | None:
        """The figure for a span: as printed, as the balance at its end, or derived from other periods."""
        if printed := self.by_span.get(span) or self.by_span.get(span.closing):
            return self._printed(printed, original)
        if not span.quarters or len(self.by_span) < 2 or not self.is_additive:
            return None
        parts = self._parts(span)
        if parts is None:
            return None
        printings = [self.by_span[part] for _, part in parts]
        if (
            not original
            and any(map(self._was_restated, printings))
            and len({facts[0].document for facts in printings}) > 1
        ):
            return None  # a recast year less the quarters as first reported is no quarter at all
        template = " ".join(f"{sign} {{}}" for sign, _ in parts).removeprefix("+ ")
        working = " ".join(f"{'plus' if sign == '+' else 'less'} {part}" for sign, part in parts).removeprefix("plus ")
        bound = Bound.of(f"({template})", *(self._printed(facts, original) for facts in printings))
        title = f"{self.title} in {span}"
        return bound.named(title).noting(f"The figures for {span} are derived: {working}.")

    def operand(self, fact: Fact) -> Bound:
        is_a_fall = fact.origin != "table" and fact.column == "decrease" and fact.value > 0
        return Bound(f"-{fact.id}" if is_a_fall or (self.line and fact.negated) else fact.id)

    def _printed(self, facts: Sequence[Fact], original: bool) -> Bound:
        latest, earliest = facts[0], _earliest(facts)
        if not self._was_restated(facts):
            # A quarterly report repeats the year's figure, which the annual one has had audited.
            same = (fact for fact in facts if fact.text == latest.text and "unaudited" not in fact.notes)
            return self.operand(next(same, latest) if "unaudited" in latest.notes else latest)
        note = f"{latest.label} was {earliest.text} in {earliest.document}, and is {latest.text} in {latest.document}"
        used = "the earlier figure is used, as asked" if original else "the later figure is used"
        return self.operand(earliest if original else latest).noting(f"{note}: {used}.")

    def _was_restated(self, facts: Sequence[Fact]) -> bool:
        latest, earliest = facts[0], _earliest(facts)
        changed_sign = self.line is not None and canonical_value(latest) * canonical_value(earliest) < 0
        return latest is not earliest and (changed_sign or not agree(latest, earliest))

    def _parts(self, span: Span) -> list[tuple[str, Span]] | None:
        """The fewest printed periods that lead from the span's start to its end, forwards or back."""
        start = span.last - span.quarters
        routes: deque[tuple[int, list[tuple[str, Span]]]] = deque([(start, [])])
        seen = {start}
        while routes:
            here, route = routes.popleft()
            if here == span.last:
                return sorted(route, key=lambda step: (step[0], -step[1].quarters, step[1].last))
            for there, step in self._steps_from(here) if len(route) < MOST_PARTS else ():
                if there not in seen:
                    seen.add(there)
                    routes.append((there, [*route, step]))
        return None

    def _steps_from(self, here: int) -> Iterator[tuple[int, tuple[str, Span]]]:
        for span in self.by_span:
            if span.last - span.quarters == here:
                yield span.last, ("+", span)
            elif span.last == here:
                yield span.last - span.quarters, ("-", span)


def _earliest(facts: Sequence[Fact]) -> Fact:
    return next(fact for fact in facts if fact.document == facts[-1].document)


def timeless(fact: Fact) -> str:
    """A row's label without the period that dates it: "Shipments in the first quarter of 2025" is "Shipments"."""
    return (
        _timeless(fact.label, (fact.end + timedelta(days=1)).year)
        if fact.end and fact.origin == "table"
        else fact.label
    )


@lru_cache(maxsize=20_000)
def _timeless(label: str, year: int) -> str:
    pieces = find_pieces(label)
    clues = [clue for piece in pieces for clue in piece.clues]
    if not any(clue.month or clue.quarter for clue in clues) or any((clue.year or 0) > year for clue in clues):
        return label
    rest = _DATING_WORDS.sub("", label[: pieces[0].start]) + label[pieces[-1].end :]
    return rest.strip(" ,:–—-") if re.search("[A-Za-z]{3}", rest) and not re.search(r"\bdue\b", label) else label


def agree(first: Fact, second: Fact) -> bool:
    """Whether two facts print the same size, as far as their digits go."""
    return abs(abs(first.value) - abs(second.value)) <= max(first.last_digit, second.last_digit) / 2
