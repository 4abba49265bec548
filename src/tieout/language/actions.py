"""A query as the steps by which the parser writes it: open an operation, name a setting, copy a span, close."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.language.grammar import OPERATIONS, WHOLES
from tieout.language.query import Query
from tieout.language.text import Word, written

NAMES = (*WHOLES, *OPERATIONS, "each")
SETTINGS = ("of", "basis", "without", "but", "since", "rank", "top", "where", "co", "at", "shift")
ACTIONS = ("begin", "close", *NAMES, *(f"{setting}=" for setting in SETTINGS), "first", "last")
BEGIN, CLOSE, FIRST, LAST = (ACTIONS.index(name) for name in ("begin", "close", "first", "last"))
Step = tuple[int, int]  # an action, and for `first` and `last` the place of a word


def steps_of(query: Query, places: Mapping[str, range]) -> Iterator[Step]:
    """`places` has the words of each span."""
    yield ACTIONS.index(query.name), 0
    settings = sorted(query.settings, key=lambda setting: SETTINGS.index(setting[0]))
    for key, value in (*((None, argument) for argument in query.arguments), *settings):
        if key:
            yield ACTIONS.index(f"{key}="), 0
        if isinstance(value, Query):
            yield from steps_of(value, places)
        else:
            yield from ((FIRST, places[value].start), (LAST, places[value].stop - 1))
    yield CLOSE, 0


@dataclass(frozen=True, slots=True)
class Draft:
    """A query so far."""

    open: tuple[tuple[Query, str | None], ...] = ()  # each with the setting that its next value is for
    first: int | None = None  # of the span that is being copied
    copied: frozenset[int] = frozenset()
    done: Query | None = None

    @property
    def parent(self) -> int:
        return ACTIONS.index(self.open[-1][0].name) if self.open else BEGIN

    def after(self, step: Step, words: Sequence[Word]) -> "Draft | None":
        """None where the step cannot follow."""
        action, place = step
        name = ACTIONS[action]
        if name in NAMES:
            return replace(self, open=(*self.open, (Query(name), None)))
        if not self.open or action == BEGIN:
            return None
        if action == FIRST:
            return replace(self, first=place)
        if action == LAST:
            span = range(place if self.first is None else self.first, place + 1)
            copied = replace(self, first=None, copied=self.copied.union(span))
            return copied._with(written(words[span.start : span.stop]))
        *outer, (query, setting) = self.open
        if setting:
            return None
        if action == CLOSE:
            return replace(self, open=tuple(outer))._with(query) if outer else replace(self, open=(), done=query)
        return replace(self, open=(*outer, (query, name.removesuffix("="))))

    def _with(self, value: Query | str) -> "Draft":
        *outer, (query, setting) = self.open
        if setting:
            query = replace(query, settings=(*query.settings, (setting, value)))
        else:
            query = replace(query, arguments=(*query.arguments, value))
        return replace(self, open=(*outer, (query, None)))
