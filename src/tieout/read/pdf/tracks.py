"""A table's columns, from how its rows line up. They are called tracks here, as a page has columns too."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from tieout.read.pdf.lines import Line
from tieout.read.pdf.sheet import Span, Word
from tieout.read.pdf.spans import span_of
from tieout.read.pdf.tokens import CURRENCY, DAY, YEAR, is_amount

WIDEST_SPACE = 0.33  # in ems, in a wide typeface such as Verdana


@dataclass(slots=True, eq=False)
class Track:
    left: float
    right: float
    lines: int = 0  # a bit for each line that has something in it

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, left: float, right: float) -> float:
        return min(self.right, right) - max(self.left, left)


def tracks_of(body: list[Line], headers: list[Line]) -> list[Track]:
    """Figures settle the tracks first, then words, the narrowest first, so that wide ones span rather than merge."""
    tracks: list[Track] = []
    rows = [line for line in body if len(line.spans) > 1 or line.amounts] or body
    spans = [(span not in line.amounts, span, 1 << index) for index, line in enumerate(rows) for span in line.spans]
    for _, span, bit in sorted(spans, key=lambda found: (found[0], found[1].right - found[1].left)):
        _add(tracks, span, bit)
    tracks.sort(key=lambda track: track.left)
    _merge_staggered(tracks, headers)
    _add_empty(tracks, body, headers)
    return tracks


def _add(tracks: list[Track], span: Span, bit: int) -> None:
    met = [track for track in tracks if track.left < span.right and track.right > span.left]
    merged = Track(span.left, span.right, bit)
    for track in met:
        if merged.lines & track.lines:  # they are side by side on some line, so this span lies across them
            return
        merged = _union(merged, track)
    tracks[:] = [*(track for track in tracks if track not in met), merged]


def _union(one: Track, other: Track) -> Track:
    return Track(min(one.left, other.left), max(one.right, other.right), one.lines | other.lines)


def _merge_staggered(tracks: list[Track], headers: list[Line]) -> None:
    """Join neighbours that no line uses both of, as a centred dash and its figures, unless each has a header."""
    labels = [span for line in headers if len(line.spans) > 1 for span in line.spans]
    for index in range(len(tracks) - 1, 0, -1):
        one, other = tracks[index - 1], tracks[index]
        if one.lines & other.lines:
            continue
        own = [
            any(a.overlap(s.left, s.right) > 0 >= b.overlap(s.left, s.right) for s in labels)
            for a, b in ((one, other), (other, one))
        ]
        if not all(own) and other.left - one.right < 25:
            tracks[index - 1 : index + 1] = [_union(one, other)]


def _add_empty(tracks: list[Track], body: list[Line], headers: list[Line]) -> None:
    """Make room for labels that stand on lines of their own, and for a header with nothing under it."""
    first = min((line.spans[0] for line in body), key=lambda span: span.left)
    if first.right < tracks[0].left:
        tracks.insert(0, Track(first.left, first.right))
    fullest = max(reversed(headers), key=lambda line: len(line.spans), default=None)
    if fullest is None:
        return
    for span in fullest.spans:
        near = nearest(tracks, span)
        rival = any(other is not span and tracks[near].overlap(other.left, other.right) > 0 for other in fullest.spans)
        if rival and tracks[near].overlap(span.left, span.right) < 0:
            tracks.insert(near + (span.left > tracks[near].left), Track(span.left, span.right))


def nearest(tracks: list[Track], span: Span) -> int:
    """The track that a span overlaps most, or else the closest. Figures are set right, so ties lean that way."""
    overlaps = [track.overlap(span.left, span.right) for track in tracks]
    reach = [o if o > 0 or track.left > span.left else 2 * o for o, track in zip(overlaps, tracks, strict=True)]
    return reach.index(max(reach))


def parts_of(span: Span, tracks: list[Track]) -> list[Span]:
    """Cut texts that were set too close to tell apart: at an odd gap between two tracks, or where the words repeat."""
    columns, words = covered(tracks, span), span.words
    if len(columns) < 2 or len(words) < 2 or is_amount(span.text):
        return [span]
    gaps = [word.left - last.right for last, word in pairwise(words)]
    space = min(WIDEST_SPACE * span.size, median_low(gaps))
    cuts = [
        index
        for index, (last, word) in enumerate(pairwise(words), 1)
        if gaps[index - 1] > max(1.2 * space, 0.28 * span.size)
        and not (word.space or word.raised or last.raised)
        and any(_lies_between(last, word, tracks[column], tracks[column + 1]) for column in columns[:-1])
    ]
    if not cuts and _ends_in_figure(span, tracks[columns[-1]]):
        cuts = [len(words) - (2 if CURRENCY.fullmatch(words[-2].text) else 1)]
    texts, share = [word.text for word in words], len(words) // len(columns)
    if not cuts and share and (texts == texts[:share] * len(columns) or all(map(YEAR.fullmatch, texts))):
        cuts = list(range(share, len(words), share))
    return [span_of(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])] if cuts else [span]


def _ends_in_figure(span: Span, track: Track) -> bool:
    """Whether a long label has run into the first figure of its row."""
    last = span.words[-1]
    in_place = last.left > track.left - span.size and abs(last.right - track.right) < 0.5 * span.size
    return in_place and len(span.words) > 2 and is_amount(last.text) and not DAY.fullmatch(last.text)


def _lies_between(last: Word, word: Word, one: Track, other: Track) -> bool:
    return one.right - word.size < word.left and last.right < other.left + word.size


def covered(tracks: list[Track], span: Span) -> range:
    met = [index for index, track in enumerate(tracks) if track.left < span.right and track.right > span.left]
    first, last = (met[0], met[-1]) if met else (nearest(tracks, span),) * 2
    return range(first, last + 1)
