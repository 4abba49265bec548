"""A table's lines as rows of cells, with wrapped text rejoined."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import groupby, pairwise
from statistics import median

from tieout.core.document import Cell, Row
from tieout.read import limits
from tieout.read.pdf.headers import Entry, header_rows
from tieout.read.pdf.lines import Line
from tieout.read.pdf.sheet import place_of
from tieout.read.pdf.tables import is_header, leads_into
from tieout.read.pdf.tokens import PERIOD, SCALE_NOTE, is_amount, run_together, runs_on
from tieout.read.pdf.tracks import Track, covered, nearest, parts_of, tracks_of

_CUT_FIGURE = re.compile(r"[$£€ ]{0,2}\([$£€]?\d{1,3}(?:,\d{3}){0,4},\d{0,2}")


def grid_of(lines: list[Line]) -> tuple[Row, ...]:
    if max(len(line.spans) for line in lines) > limits.MAX_COLUMNS:
        raise ValueError("too many columns")
    heads = _header_lines(lines)
    body = [line for line in lines if line not in heads]
    tracks = tracks_of(body, [line for line in lines if line in heads])
    pitch = _row_pitch(body)
    rows: list[list[Entry]] = []
    for headed, group in groupby(lines, key=lambda line: line in heads):
        run = list(group)
        rows += header_rows(run, tracks) if headed else _body_rows(run, tracks, pitch)
    return tuple(tuple(_cells(row, tracks)) for row in rows)


def without_cut_column(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """Drop the last column if the paper's edge took its final digits: "(283,88" must not pass for a figure."""
    last = max(row[-1].left for row in rows if row)
    cut = [row for row in rows if row and row[-1].left == last and _CUT_FIGURE.fullmatch(row[-1].text)]
    return tuple(tuple(cell for cell in row if cell.left < last) for row in rows) if last and len(cut) > 1 else rows


def _header_lines(lines: list[Line]) -> set[Line]:
    """The lines of column headers: those before the first figures, and those that head a later panel."""
    data = [line for line in lines if line.amounts]
    if not data:
        return set()
    left = min(line.left for line in lines)
    edge = min(line.amounts[0].left for line in data)
    stub = left + max(0.4 * (edge - left), 1)
    heads: set[Line] = set()
    for has_amounts, group in groupby(lines, key=lambda line: bool(line.amounts)):
        run = list(group)
        over = [
            index
            for index, line in enumerate(run)
            if line.spans[-1].left > stub and not _is_banner(line) and line.right > edge - 4 * line.size
        ]
        if has_amounts or not over:
            continue
        if run[0] is lines[0]:
            heads.update(run[: _last_header(run, over, stub) + 1])
        elif titled := [index for index in over if is_header(run[index]) and run[-1] is not lines[-1]]:
            wrapped = titled[0] > 0 and leads_into(run[titled[0] - 1], run[titled[0]])
            heads.update(run[titled[0] - wrapped : titled[-1] + 1])
    return heads


def _last_header(run: list[Line], over: list[int], stub: float) -> int:
    """Rows of words may follow the headers before any figure does. The rule under the fullest line divides them."""
    for index in over[:-1]:
        line, rest = run[index], [run[later] for later in over if later > index]
        ruled = len(line.spans) > 2 and any(rule.drawn for rule in line.rules)
        if ruled and is_header(line) and rest[0].left < stub and not any(map(is_header, rest)):
            return index
    return over[-1]


def _is_banner(line: Line) -> bool:
    """A block heading centred on the page, such as "Assets"."""
    return (
        len(line.spans) == 1
        and line.is_centred
        and not line.is_ruled
        and not PERIOD.search(line.text)
        and not SCALE_NOTE.search(line.text)
    )


def _row_pitch(body: list[Line]) -> float:
    pitches = [b.pitch for a, b in pairwise(body) if a.amounts and b.amounts and b.pitch]
    return median(pitches) if pitches else 1.4


def _body_rows(lines: list[Line], tracks: list[Track], pitch: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        entries = _entries(line, tracks)
        if above and _wraps(rows[-1], entries, above, line, tracks, pitch):
            _extend(rows[-1], entries)
            continue
        if above and (line.pitch or 0) > 1.7 * pitch:
            rows.append([])
        rows.append(entries)
    return rows


def _entries(line: Line, tracks: list[Track]) -> list[Entry]:
    entries: list[Entry] = []
    for span in [part for whole in line.spans for part in parts_of(whole, tracks)]:
        columns = covered(tracks, span)
        if is_amount(span.text):
            column = min(columns, key=lambda index: abs(tracks[index].right - span.right))
        else:
            column = columns[0] if columns[0] == 0 or len(line.spans) == 1 else nearest(tracks, span)
        if (
            len(line.spans) == 1
            and not line.amounts
            and len(tracks) > 1
            and (span.centre < tracks[1].left - span.size or _is_banner(line))
        ):
            column = 0
        _extend(entries, [Entry([span], range(column, column + 1), line.frame)])
    return entries


def _extend(row: list[Entry], entries: list[Entry]) -> None:
    for entry in entries:
        same = next((other for other in row if other.columns == entry.columns), None)
        if same and not (is_amount(entry.spans[0].text) and is_amount(same.spans[-1].text)):
            same.spans += entry.spans
        else:
            row.append(entry)


def _wraps(row: list[Entry], entries: list[Entry], above: Line, line: Line, tracks: list[Track], pitch: float) -> bool:
    """Whether a line is more of the row above it."""
    figures = [{e.columns for e in side if e.columns[0] and is_amount(e.spans[0].text)} for side in (row, entries)]
    if line.pitch is None or line.pitch > 1.25 * pitch or (figures[0] & figures[1]):
        return False
    if line.pitch < 0.85:  # figures set midway between the lines of their label
        return True
    if all(figures):
        return False
    label, more = (next((e for e in side if e.columns[0] == 0), None) for side in (row, entries))
    divided = any(rule.left < line.left + 1 < rule.right for rule in above.rules)
    tight = line.pitch < 0.91 * pitch
    if more is None:
        return not divided and not figures[0] if figures[1] else not divided and line.pitch < 1.5
    if label is None:
        return False
    last, first = label.spans[-1], more.spans[0]
    if last.text.endswith(":") or line.listed or abs(last.size - first.size) > 0.6:
        return False
    if runs_on(last.text, first.text) and not (divided and first.text[0].isdigit()):
        return True
    if first.text[0] == "(" and first.text[-1] == ")" and len(row) == 1 and not divided:
        return True
    if divided or last.bold != first.bold or last.italic != first.italic:
        return False
    limit = tracks[0].right if tracks[0].lines else last.right
    reach = last.right + first.words[0].right - first.left + first.size  # had the next word stayed on the line
    full = reach > limit and last.text.count(" ") > 1
    if figures[0] or len(row) > 1:
        return tight and full and len(entries) == 1
    room = tracks[min(1, len(tracks) - 1)].left - last.left
    return (tight and reach - last.left > 0.7 * (limit - last.left)) or (full and last.right - last.left > 0.7 * room)


def _cells(row: list[Entry], tracks: list[Track]) -> Iterator[Cell]:
    """Cells in order. Where two entries claim one column, the later moves right."""
    taken = 0
    for entry in sorted(row, key=lambda entry: (entry.columns.start, entry.spans[0].left)):
        spans, left = entry.spans, max(entry.columns.start, taken)
        taken = max(entry.columns.stop, left + 1)
        text = reduce(run_together, (span.text for span in spans))
        indent = round(max(spans[0].left - tracks[0].left, 0), 1) if left == 0 else 0
        marks = tuple(mark for span in spans for mark in span.marks)
        yield Cell(text, left, taken, place_of(spans, entry.frame), indent, all(span.bold for span in spans), marks)
