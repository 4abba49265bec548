"""Sentences that a break of page or column cut in two, and joined to the wrong halves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from tieout.reports.changes.pieces import Piece

SHORTEST_HALF = 4  # words

Words = tuple[str, ...]


def spliced(pieces: Sequence[Piece], others: Sequence[Piece]) -> Iterator[Piece]:
    """Those that are the start of one of the others and the end of another, with no word in both or in neither.

    A writer who recombines two sentences does so at words that they share, such as "due to", so that is still a change.
    """
    starting: dict[Words, list[Words]] = defaultdict(list)
    ending: dict[Words, list[Words]] = defaultdict(list)
    for words in map(_words, others):
        starting[words[:SHORTEST_HALF]].append(words)
        ending[words[-SHORTEST_HALF:]].append(words)
    for piece in pieces:
        words = _words(piece)
        halves = product(starting[words[:SHORTEST_HALF]], ending[words[-SHORTEST_HALF:]])
        if any(a != b and _shared(words, a) + _shared(words[::-1], b[::-1]) == len(words) for a, b in halves):
            yield piece


def _words(piece: Piece) -> Words:
    """Without single letters, which are what the edge of a page leaves of a line that it cuts through."""
    return tuple(token.text for token in piece.wording.tokens if len(token.text) > 1 or token.kind != "word")


def _shared(ours: Words, theirs: Words) -> int:
    """How many words they start with alike."""
    return sum(takewhile(bool, map(str.__eq__, ours, theirs)))
