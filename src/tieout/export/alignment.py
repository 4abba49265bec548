"""Find a stretch of the checked text in another setting of the same words: a rendered page, or a Word file.

The two may differ in marks, spaces and the order of their blocks, so a word is known by the words around it.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

REACH = 60  # words on either side
SLACK = 40  # words that the other setting may have within a stretch, such as the marks of footnotes
_WORD = re.compile(r"\d+|[^\W\d_]+")

Span = tuple[int, int]


def aligned(spans: Iterable[Span], checked: str, shown: str) -> list[Span | None]:
    """Where each span of `checked` stands in `shown`, or None where it is not there."""
    alignment = _Alignment(checked, shown)
    return [alignment.span(start, end) for start, end in spans]


class _Alignment:
    def __init__(self, checked: str, shown: str) -> None:
        self._checked, self._shown = checked, shown
        self._ours, self._theirs = list(_WORD.finditer(checked)), list(_WORD.finditer(shown))
        self._free: defaultdict[str, list[int]] = defaultdict(list)  # the places of each word that are not taken
        for place, word in enumerate(self._theirs):
            self._free[word[0]].append(place)
        self._placed: dict[int, int] = {}

    def span(self, start: int, end: int) -> Span | None:
        within = range(
            bisect_left(self._ours, start + 1, key=re.Match.end), bisect_left(self._ours, end, key=re.Match.start)
        )
        if not (words := [n for n in within if n in self._placed or self._free[self._ours[n][0]]]):
            return None
        first, last = words[0], words[-1]
        opening = self._place(first, range(len(self._theirs)))
        closing = self._place(last, range(opening or 0, (opening or 0) + len(within) + SLACK))
        if opening is None:
            return None
        if closing is None or closing < opening:
            last, closing = first, opening
        # The signs at either end, such as "$" and "%", go with it.
        left, right = self._theirs[opening].start(), self._theirs[closing].end()
        before, after = self._checked[start : self._ours[first].start()], self._checked[self._ours[last].end() : end]
        left -= _shared(before[::-1], self._shown[max(left - len(before), 0) : left][::-1])
        return left, right + _shared(after, self._shown[right : right + len(after)])

    def _place(self, word: int, among: range) -> int | None:
        """Of places that are alike, the first that is not taken."""
        free = self._free[self._ours[word][0]]
        if word not in self._placed and (places := [place for place in free if place in among]):
            self._placed[word] = max(places, key=lambda place: self._run(word, place, -1) + self._run(word, place, 1))
            free.remove(self._placed[word])
        return self._placed.get(word)

    def _run(self, word: int, place: int, step: int) -> int:
        """How many words agree, going one way."""
        for count in range(REACH):
            word, place = word + step, place + step
            if not (0 <= word < len(self._ours) and 0 <= place < len(self._theirs)):
                return count
            if self._ours[word][0] != self._theirs[place][0]:
                return count
        return REACH


def _shared(first: str, second: str) -> int:
    return len(commonprefix([re.sub(r"\s", " ", first), re.sub(r"\s", " ", second)]))  # noqa: RUF071 - they are no paths
