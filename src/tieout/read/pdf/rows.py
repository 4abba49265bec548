"""The lines of a table's body as rows: which lines are only more of the row above."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from tieout.read.pdf.headers import Entry
from tieout.read.pdf.lines import Line
from tieout.read.pdf.sheet import Span
from tieout.read.pdf.tokens import PERIOD, SCALE_NOTE, is_amount, runs_on
from tieout.read.pdf.tracks import Track, covered, nearest, parts_of

_USUAL_PITCH = 1.4


@dataclass(frozen=True, slots=True)
class Body:
    """What the whole of a table's body says about any one of its lines."""

    tracks: list[Track]
    pitch: float  # between two rows of figures
    labels: set[str]  # those that follow a row of figures, and so surely start a row

    @classmethod
    def of(cls, lines: list[Line], tracks: list[Track]) -> "Body":
        starts = [line for above, line in pairwise(lines) if above.amounts and line.amounts]
        pitches = [line.pitch for line in starts if line.pitch]
        labels = {line.spans[0].text for line in starts}
        return cls(tracks, median(pitches) if pitches else _USUAL_PITCH, labels)


def body_rows(lines: list[Line], body: Body) -> list[list[Entry]]:
    rows = [_entries(lines[0], body.tracks)]
    for (above, line), below in zip(pairwise(lines), [*lines[2:], None], strict=False):
        entries = _entries(line, body.tracks)
        if not (above.amounts and _starts_next_label(line, below)) and _wraps(rows[-1], entries, above, line, body):
            _extend(rows[-1], entries)
            continue
        if (line.pitch or 0) > 1.7 * body.pitch:
            rows.append([])
        rows.append(entries)
    return rows


def is_banner(line: Line) -> bool:
    """A block heading centred on the page, such as "Assets"."""
    is_alone = len(line.spans) == 1 and line.is_centred and not line.is_ruled
    return is_alone and not (PERIOD.search(line.text) or SCALE_NOTE.search(line.text))


def _entries(line: Line, tracks: list[Track]) -> list[Entry]:
    entries: list[Entry] = []
    for span in [part for whole in line.spans for part in parts_of(whole, tracks)]:
        column = _column(span, line, tracks)
        _extend(entries, [Entry([span], range(column, column + 1), line.frame)])
    return entries


def _column(span: Span, line: Line, tracks: list[Track]) -> int:
    columns = covered(tracks, span)
    if is_amount(span.text):
        return min(columns, key=lambda index: abs(tracks[index].right - span.right))
    if len(line.spans) > 1:
        return nearest(tracks, span) if columns[0] else 0
    is_label = len(tracks) == 1 or span.centre < tracks[1].left - span.size or is_banner(line)
    return 0 if is_label else columns[0]


def _extend(row: list[Entry], entries: list[Entry]) -> None:
    for entry in entries:
        same = next((other for other in row if other.columns == entry.columns), None)
        if same and not (is_amount(entry.spans[0].text) and is_amount(same.spans[-1].text)):
            same.spans += entry.spans
        else:
            row.append(entry)


def _starts_next_label(line: Line, below: Line | None) -> bool:
    """Whether a lone capitalised line follows figures only because the next row's label starts on it."""
    if below is None or len(line.spans) > 1 or line.text[0].islower() or not below.amounts or line.amounts:
        return False
    return below.text[0].islower() or (below.text[0] == "(" and below.spans[0] not in below.amounts)


def _figure_columns(row: list[Entry]) -> set[int]:
    return {entry.columns[0] for entry in row if entry.columns[0] and is_amount(entry.spans[0].text)}


def _label(row: list[Entry]) -> Entry | None:
    return next((entry for entry in row if entry.columns[0] == 0), None)


def _wraps(row: list[Entry], entries: list[Entry], above: Line, line: Line, body: Body) -> bool:
    """Whether a line is more of the row above it."""
    had, has = _figure_columns(row), _figure_columns(entries)
    if line.pitch is None or had & has:
        return False
    if line.pitch < 0.85:  # figures set midway between the lines of their label
        return True
    label, more = _label(row), _label(entries)
    if line.pitch > 1.25 * body.pitch:
        return line.pitch < 2.8 and not had and more is not None and line.text.split()[0].islower()
    divided = any(rule.left < line.left + 1 < rule.right for rule in above.rules)
    if had and has:  # one row's figures on two baselines, but not a subtotal carried to an outer column
        few, many = sorted((had, has), key=len)
        return more is None and not divided and min(many) < min(few) and max(few) < max(many)
    if more is None:
        return not divided and (bool(has) or line.pitch < 1.5)
    if label is None or line.listed:
        return False
    last, first = label.spans[-1], more.spans[0]
    if last.text.endswith(":") or abs(last.size - first.size) > 0.6:
        return False
    if runs_on(last.text, first.text):
        return not (divided and first.text[0].isdigit())
    if divided or (last.words[0].bold, last.italic) != (first.words[0].bold, first.italic) or first.text in body.labels:
        return False
    if len(row) > 1:
        return (
            len(entries) == 1
            and line.pitch < 0.91 * body.pitch
            and _overflow(last, first, body) > 1
            and len(last.words) > 1
        )
    return first.text[0] + first.text[-1] == "()" or _ran_out_of_room(last, first, line.pitch, body)


def _overflow(last: Span, first: Span, body: Body) -> float:
    """How long a label's line would be with the next line's first word, as a share of the longest label."""
    word = first.words[0]
    return (last.right - last.left + word.right - word.left + word.size) / max(body.tracks[0].right - last.left, 1)


def _ran_out_of_room(last: Span, first: Span, pitch: float, body: Body) -> bool:
    """Whether a line without figures is the first line of a label, rather than a block heading."""
    if pitch < 0.91 * body.pitch:
        return _overflow(last, first, body) > 0.7
    room = body.tracks[min(1, len(body.tracks) - 1)].left - last.left
    return _overflow(last, first, body) > 1 and len(last.words) > 2 and last.right - last.left > 0.7 * room
