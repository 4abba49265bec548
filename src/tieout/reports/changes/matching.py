"""Find each piece of one text in the other: as it was, cut or joined otherwise, or reworded."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from tieout.reports.changes.pieces import Piece, Text
from tieout.reports.changes.splices import spliced

Pair = tuple[Piece, Piece]

# The share of their terms, in order, that makes two pieces one: where the text around them agrees, and anywhere.
ALIKE_IN_PLACE = 0.4
ALIKE_ANYWHERE = 0.65
NEARBY = 3  # pieces
LONGEST_GAP = 300  # pieces between two unchanged sentences, for neither to have moved
SHORT = 40  # letters; so short a piece may be a running header, and its repeats are not counted
ROWS_AT_ONCE = 500  # of the table of likenesses, to bound its memory


@dataclass(frozen=True)
class Matching:
    same: Sequence[Pair]  # in the same words
    alike: Sequence[Pair]
    standing: frozenset[Piece]  # in no pair, though the other text has their words
    removed: Sequence[Piece]
    added: Sequence[Piece]


def match(old: Text, new: Text) -> Matching:
    same: list[Pair] = []
    gone, come = old.pieces, new.pieces
    for key in (_as_printed, _in_words):
        for pairing in (_in_order, _anywhere):
            same += pairing(gone, come, key)
            gone, come = _unpaired(gone, come, same)
    later, earlier = _Counterpart(old, new, same), _Counterpart(new, old, [(b, a) for a, b in same])
    standing = {*filter(later.has, gone), *filter(earlier.has, come), *spliced(gone, come), *spliced(come, gone)}
    alike = _alike(gone, come, later, standing)
    gone, come = _unpaired(gone, come, alike)
    standing &= {*gone, *come}
    removed, added = ([each for each in pieces if each not in standing] for pieces in (gone, come))
    return Matching(same, alike, frozenset(standing), removed, added)


def _as_printed(piece: Piece) -> Hashable:
    return "".join([token.text for token in piece.wording.tokens])


def _in_words(piece: Piece) -> Hashable:
    return piece.letters


def _in_order(old: Sequence[Piece], new: Sequence[Piece], key: Callable[[Piece], Hashable]) -> Iterator[Pair]:
    for block in Indel.opcodes(list(map(key, old)), list(map(key, new))).as_matching_blocks():
        yield from zip(old[block.a : block.a + block.size], new[block.b : block.b + block.size], strict=True)


def _anywhere(old: Sequence[Piece], new: Sequence[Piece], key: Callable[[Piece], Hashable]) -> Iterator[Pair]:
    waiting: dict[Hashable, deque[Piece]] = defaultdict(deque)
    for piece in new:
        waiting[key(piece)].append(piece)
    return ((piece, twins.popleft()) for piece in old if (twins := waiting[key(piece)]))


def _unpaired(old: Sequence[Piece], new: Sequence[Piece], pairs: Sequence[Pair]) -> tuple[list[Piece], list[Piece]]:
    paired = {piece for pair in pairs for piece in pair}
    return [piece for piece in old if piece not in paired], [piece for piece in new if piece not in paired]


class _Counterpart:
    """The other text, as the pieces of one see it. The unchanged sentences on either side say where each would be."""

    def __init__(self, own: Text, other: Text, same: Sequence[Pair]) -> None:
        self._own, self._other = own, other
        anchors = [(ours, theirs) for ours, theirs in same if ours.is_prose and len(ours.letters) > SHORT]
        ends = [(-1, -1), (len(own.pieces), len(other.pieces))]
        self._anchors = sorted([*ends, *((ours.position, theirs.position) for ours, theirs in anchors)])
        self._settled = {theirs for _, theirs in anchors}
        self._loose_near = cache(self._loose_letters)

    def is_in_place(self, piece: Piece, theirs: Piece) -> bool:
        is_under_one_title = bool(piece.topic.title) and piece.topic == theirs.topic
        return is_under_one_title or any(theirs.position in each for each in self._stretches(self._gap_of(piece)))

    def has(self, piece: Piece) -> bool:
        """Whether it has a piece's words, though not as one piece.

        A sentence must be there whole, and as often, unless it was read as cells. Formats cut and order cells each in
        their own way, so it is enough that a row's words are near where it would be, or in other cells.
        """
        letters, own, other = piece.letters, self._own, self._other
        if letters in other.letters:
            is_counted = piece.is_prose and len(letters) > SHORT
            return not is_counted or other.letters.count(letters) >= own.letters.count(letters)
        if letters in other.tables:
            return True
        near, words = self._loose_near(self._gap_of(piece), piece.is_prose), piece.wording.figures("word")
        return all(word in near or (piece.is_row and word in other.cell_words) for word in words)

    def _gap_of(self, piece: Piece) -> int:
        return bisect(self._anchors, (piece.position,))

    def _stretches(self, gap: int) -> tuple[range, range]:
        """After the twin of the sentence before the gap, and before that of the sentence after it."""
        (our_start, start), (our_end, end) = self._anchors[gap - 1 : gap + 1]
        length = end - start if 0 < end - start <= LONGEST_GAP else our_end - our_start
        return range(max(start - NEARBY, 0), start + length + NEARBY), range(
            max(end - length - NEARBY, 0), end + NEARBY
        )

    def _loose_letters(self, gap: int, of_cells: bool) -> str:
        near = (each for stretch in self._stretches(gap) for each in self._other.pieces[stretch.start : stretch.stop])
        return "".join(each.letters for each in near if (each.is_row if of_cells else each not in self._settled))


def _alike(old: Sequence[Piece], new: Sequence[Piece], later: _Counterpart, standing: set[Piece]) -> list[Pair]:
    """The likest are paired first. A piece that stands may be what is left of a longer one."""
    candidates = []
    for likeness, before, after in _likenesses(old, new):
        if before in standing and after in standing:
            continue
        is_in_place = later.is_in_place(before, after)
        is_telling = likeness >= ALIKE_ANYWHERE and min(len(before.letters), len(after.letters)) > SHORT
        if is_in_place or is_telling:
            candidates.append((likeness + 0.1 * is_in_place, before, after))
    pairs, taken = [], set[Piece]()
    for _, before, after in sorted(candidates, key=lambda candidate: -candidate[0]):
        if before not in taken and after not in taken:
            pairs.append((before, after))
            taken |= {before, after}
    return pairs


def _likenesses(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[tuple[float, Piece, Piece]]:
    old, new = ([piece for piece in pieces if piece.terms] for pieces in (old, new))
    choices = [piece.terms for piece in new]
    for start in range(0, len(old) if new else 0, ROWS_AT_ONCE):
        batch = old[start : start + ROWS_AT_ONCE]
        table = cdist([each.terms for each in batch], choices, scorer=Indel.normalized_similarity)
        for row, column in np.argwhere(table >= ALIKE_IN_PLACE):
            yield float(table[row, column]), batch[row], new[column]
