"""Which columns each header stands over: by the rule under it where there is one, else by how it is centred."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, takewhile

from tieout.read.pdf.lines import Line
from tieout.read.pdf.sheet import Frame, Rule, Span
from tieout.read.pdf.tokens import PERIOD, SCALE_NOTE, YEAR, run_together
from tieout.read.pdf.tracks import Track, covered, nearest, parts_of


@dataclass(slots=True, eq=False)
class Entry:
    """A cell in the making."""

    spans: list[Span]  # its lines, from the top
    columns: range
    frame: Frame

    @property
    def text(self) -> str:
        return reduce(run_together, (span.text for span in self.spans))


def header_rows(lines: list[Line], tracks: list[Track]) -> list[list[Entry]]:
    """Working upwards, a line either continues the header under it or starts a tier above."""
    rows: list[list[Entry]] = []
    for index, line in reversed(list(enumerate(lines))):
        under = _tops([entry for row in rows for entry in row])
        spans = [part for span in line.spans for part in parts_of(span, tracks)]
        row = []
        for span in spans:
            rule = _rule_under(span, lines[index:])
            if rule is None and (entry := _continued(span, spans, under, tracks)):
                entry.spans.insert(0, span)
                continue
            shared = rule is not None and sum(rule.left < other.centre < rule.right for other in spans) > 1
            row.append(Entry([span], _columns(span, spans, None if shared else rule, under, tracks), line.frame))
        if row:
            rows.append(row)
    return rows[::-1]


def _tops(below: list[Entry]) -> list[Entry]:
    """The entries that have nothing over them yet, left to right."""
    tops = {column: entry for entry in below for column in entry.columns}
    return list(dict.fromkeys(tops[column] for column in sorted(tops)))


def _rule_under(span: Span, lines: list[Line]) -> Rule | None:
    """The first rule below a span, if it comes before any more text does."""
    for line in lines:
        if line is not lines[0] and any(other.left < span.right and other.right > span.left for other in line.spans):
            break
        if rule := next((rule for rule in line.rules if rule.drawn and rule.left < span.centre < rule.right), None):
            return rule
    return None


def _continued(span: Span, spans: list[Span], under: list[Entry], tracks: list[Track]) -> Entry | None:
    """The header of which this span is an earlier line."""
    met = [e for e in under if e.spans[0].left < span.right and e.spans[0].right > span.left]
    if len(met) != 1:
        return None
    entry, top = met[0], met[0].spans[0]
    lefts, rights = top.left - span.left, top.words[-1].right - span.words[-1].right
    aligned = min(abs(lefts), abs(rights), abs(lefts + rights) / 2, abs(top.centre - span.centre)) < span.size
    inside = covered(tracks, span) == entry.columns and top.baseline - span.baseline < 1.4 * span.size
    if not (aligned or inside) or not 0 < top.baseline - span.baseline < 2 * span.size:
        return None
    if not set(covered(tracks, span)) <= {*entry.columns} and span.right - span.left > 1.5 * _width(tracks, entry):
        return None
    if PERIOD.search(span.text) and 1 < len(spans) == len(_rounds(under)) and not PERIOD.search(entry.text):
        return None
    return None if len(_over_dates(span, spans, under, tracks)) > len(entry.columns) else entry


def _width(tracks: list[Track], entry: Entry) -> float:
    before = tracks[entry.columns[0] - 1].right if entry.columns[0] else tracks[0].left
    return tracks[entry.columns[-1]].right - before


def _over_dates(span: Span, spans: list[Span], under: list[Entry], tracks: list[Track]) -> range:
    """The widest run of like headers that "Year ended" could be centred over, when the others have no such line."""
    columns = covered(tracks, span)
    if not PERIOD.search(span.text):
        return range(0)
    heads = [(entry, entry.spans[0].text) for entry in under if entry.columns[0]]
    years = any(YEAR.match(text) for entry, text in heads if nearest(tracks, span) in entry.columns)
    dated = [entry for entry, text in heads if (YEAR if years else PERIOD).match(text)]
    free = {column for entry in dated for column in entry.columns} & set(_room(span, spans, tracks))
    return _centred(span, columns, free, tracks) or range(0)


def _room(span: Span, spans: list[Span], tracks: list[Track]) -> range:
    """The columns that the span's neighbours leave to it."""
    own = nearest(tracks, span)
    start = max((covered(tracks, other).stop for other in spans if other.left < span.left), default=1)
    stop = min((covered(tracks, other).start for other in spans if other.left > span.left), default=len(tracks))
    return range(min(start, own), max(stop, own + 1))


def _centred(span: Span, least: range, free: set[int], tracks: list[Track]) -> range | None:
    """The widest run of free columns, around the least that it must cover, over which a span is centred."""
    fits = []
    is_scale = SCALE_NOTE.search(span.text) is not None  # these are often centred over all columns, and carelessly
    for first in takewhile(free.__contains__, range(least[0], -1, -1)):
        for last in takewhile(free.__contains__, range(least[-1], len(tracks))):
            start = 2 * span.centre - tracks[last].right
            error = max(_earliest_start(tracks, first) - start, start - tracks[first].left, 0)
            if error < 2.5 * span.size:
                fits.append((error < 1.2 * span.size or is_scale, last - first, range(first, last + 1)))
    return max(fits, key=lambda fit: fit[:2])[2] if fits else None


def _earliest_start(tracks: list[Track], index: int) -> float:
    """A column starts after the figures before it. The first is taken to be as wide as the second."""
    if index > 1:
        return tracks[index - 1].right
    width = tracks[index + 1].right - tracks[index].right if index + 1 < len(tracks) else 0
    return min(tracks[index].left, tracks[index].right - width)


def _columns(span: Span, spans: list[Span], rule: Rule | None, under: list[Entry], tracks: list[Track]) -> range:
    own = nearest(tracks, span)
    if own == 0 and span is spans[0] and span.left < tracks[0].centre:
        return range(1)
    room = _room(span, spans, tracks)
    ruled = [index for index in room if rule and rule.left - 2 < tracks[index].centre < rule.right + 2]
    if rule and ruled and rule.right - rule.left > span.right - span.left + 2:  # a mere underline says nothing
        if _belongs(rule, span):
            return range(ruled[0], ruled[-1] + 1)
        if rule.left < span.left and rule.right > span.right:
            room = range(min(ruled[0], own), max(ruled[-1], own) + 1)
    met = [*covered(tracks, span), *(column for entry in under if own in entry.columns for column in entry.columns)]
    least = range(max(min(met), room.start), min(max(met) + 1, room.stop))
    peers = sum(nearest(tracks, other) > 0 for other in spans)
    if peers >= len(tracks) - 1:
        return range(own, own + 1)
    rounds = _rounds(under) if peers > 1 else []
    if own_round := next((columns for columns in rounds if least[0] in columns and least[-1] in columns), None):
        room = range(max(own_round.start, room.start), min(own_round.stop, room.stop))
        if peers == len(rounds) and PERIOD.search(span.text):
            return room
    # A neighbouring header that rises to this line leaves no room for a tier over it.
    tall = {
        column
        for entry in under
        if entry.spans[0].baseline < span.baseline + 0.6 * span.size
        for column in entry.columns
    }
    flush = _flush(span, least, room, under, tracks)
    centred = _centred(span, least, set(room) - tall, tracks)
    return flush if centred is None or (flush is not least and len(centred) == 1) else centred


def _rounds(under: list[Entry]) -> list[range]:
    """The columns of each round of lower headers, where they come round again as "2024 2023 2024 2023" do."""
    heads = [entry for entry in under if entry.columns[0]]
    starts = [entry.columns.start for entry in heads if entry.text == heads[0].text]
    if not 1 < len(starts) <= len(heads) / 2:
        return []
    return [range(start, stop) for start, stop in pairwise([*starts, heads[-1].columns.stop])]


def _belongs(rule: Rule, span: Span) -> bool:
    """Whether a header is centred on a rule, or flush with one end."""
    before, after = span.left - rule.left, rule.right - span.words[-1].right
    return min(before, after) > -span.size / 2 and min(before, after, abs(before - after) / 2) < 2.5 * span.size


def _flush(span: Span, least: range, room: range, under: list[Entry], tracks: list[Track]) -> range:
    """A tier that is set flush right covers the headed columns back to its neighbour."""
    headed = [column for entry in under for column in entry.columns if column in room and column <= least[-1]]
    if headed and PERIOD.search(span.text) and abs(span.right - tracks[least[-1]].right) < span.size:
        return range(min(*headed, least.start), least.stop)
    return least
