"""How one operand stands to each of the others: in its row, a year later, of the same size."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.plan.excerpt.operands import Operand, printed

COUNT = 35


class Relations:
    def __init__(self, operands: Sequence[Operand], named: NDArray[np.float32]) -> None:
        """`named` says how well each token of the question names each operand."""
        self._named = named
        self._total = np.array([operand.total for operand in operands])
        self._across = np.array([operand.across for operand in operands])
        firsts = [operand.facts[0] if operand.facts and not operand.age else None for operand in operands]
        self._source = _codes(fact.source if fact else None for fact in firsts)
        self._label = _codes(operand.label or None for operand in operands)
        self._path = _codes(fact.path if fact else None for fact in firsts)
        self._qualifier = _codes(fact.qualifier if fact else None for fact in firsts)
        self._scale = _codes(fact.scale if fact else None for fact in firsts)
        self._unit = _codes(operand.unit or "" for operand in operands)
        self._kind = _codes(operand.kind for operand in operands)
        self._row, self._column = np.array([fact.position if fact else (0, 0) for fact in firsts]).T
        self._year = np.array([max(operand.years, default=0) for operand in operands])
        self._end = np.array([fact.end.toordinal() if fact and fact.end else 0 for fact in firsts])
        self._value = np.array([operand.value for operand in operands])
        self._size = np.log10(np.abs(self._value) + 1e-3)
        self._digits = np.log10(
            [abs(printed(f) if f else o.value) + 1e-3 for f, o in zip(firsts, operands, strict=True)]
        )
        self._operands = operands
        self._ids = [{fact.id for fact in operand.facts} for operand in operands]
        self._known: dict[int, NDArray[np.float32]] = {-1: np.zeros((len(operands), COUNT), np.float32)}

    def to(self, place: int) -> NDArray[np.float32]:
        """A row for each operand, on how it stands to the one at `place`; all zero for -1."""
        if place not in self._known:
            kinds = (self._layout, self._totals, self._time, self._nature, self._mentions)
            self._known[place] = np.array([row for kind in kinds for row in kind(place)], np.float32).T
        return self._known[place]

    def in_line(self, place: int) -> NDArray[np.float32]:
        """Whether each operand shares its row, its column and its label."""
        return self.to(place)[:, :3]

    def _layout(self, place: int) -> list[NDArray[np.generic]]:
        together = self._source == self._source[place]
        down, across = self._row - self._row[place], self._column - self._column[place]
        onward = np.arange(len(together)) - place
        return [
            together & (down == 0),
            together & (across == 0),
            self._label == self._label[place],
            together,
            *(together & side for side in (down == 1, down == -1, down > 0, across > 0)),
            together & (down == 0) & (onward == 1),
            together & (down == 0) & (onward == -1),
            onward == 0,
            np.sign(onward) / np.sqrt(np.maximum(np.abs(onward), 1)),
            together & (self._path == self._path[place]),
            self._qualifier == self._qualifier[place],
        ]

    def _totals(self, place: int) -> list[NDArray[np.generic]]:
        """The first total under it, and the total of its row."""
        together = self._source == self._source[place]
        under = together & self._total & (self._column == self._column[place]) & (self._row > self._row[place])
        return [under & (under.cumsum() == 1), together & self._across & (self._row == self._row[place])]

    def _mentions(self, place: int) -> list[NDArray[np.generic]]:
        """How far each is named by other words than it is, and whether those come later in the question."""
        gap = self._named - self._named[place]
        theirs, its = np.maximum(gap, 0), np.maximum(-gap, 0)
        positions = np.arange(gap.shape[1])
        later = (theirs @ np.sign(np.subtract.outer(positions, positions)) * its).sum(axis=1)
        return [np.tanh(theirs.sum(axis=1) / 2), np.tanh(its.sum(axis=1) / 2), np.tanh(later)]

    def _time(self, place: int) -> list[NDArray[np.generic]]:
        dated, gap = (self._year > 0) & (self._year[place] > 0), self._year - self._year[place]
        order = np.sign(self._end - self._end[place]) * (self._end > 0) * (self._end[place] > 0)
        return [*(dated & span for span in (gap == 0, gap == 1, gap == -1, gap > 1, gap < -1)), order]

    def _nature(self, place: int) -> list[NDArray[np.generic]]:
        words = set(self._operands[place].label)
        size, digits = self._size - self._size[place], self._digits - self._digits[place]
        return [
            *(codes == codes[place] for codes in (self._unit, self._scale, self._kind)),
            size == 0,
            size > 0,
            np.tanh(size),
            np.exp(-2 * np.abs(size)),
            np.tanh(digits),
            np.array([len(words.intersection(o.label)) / max(1, len(words.union(o.label))) for o in self._operands]),
            np.array([not self._ids[place].isdisjoint(ids) for ids in self._ids]),
        ]


def _codes(keys: Iterable[Hashable]) -> NDArray[np.int64]:
    """Equal numbers for equal keys. None equals nothing."""
    seen: dict[Hashable, int] = {}
    return np.array([place if key is None else seen.setdefault(key, place) for place, key in enumerate(keys)])
