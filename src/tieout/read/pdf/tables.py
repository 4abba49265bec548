"""Where each table starts and ends in a document's lines. No borders are needed, and a page break is no end."""

import re
from collections.abc import Iterator

from tieout.read.outline import is_statement_title
from tieout.read.pdf.lines import Line
from tieout.read.pdf.tokens import PERIOD, SCALE_NOTE, runs_on

_POINTER = re.compile(r"\b(?:follow(?:s|ing)|below|were|was|comprised?s?)\b")
_MOST_BETWEEN = 14  # lines of block headings and wrapped labels between two rows
_WIDEST_GAP = 5  # ems between baselines
_RECALL = 40  # lines whose figures show where a table's columns are


def find_tables(lines: list[Line]) -> Iterator[range]:
    floor = index = 0
    while index < len(lines):
        if not _is_row(lines[index]):
            index += 1
            continue
        end = _end(lines, index)
        rows = [line for line in lines[index:end] if _is_row(line)]
        if len(rows) > 1 or (rows[0].amounts and len(rows[0].spans) > 1):
            yield range(_start(lines, index, end, floor), end)
            floor = end
        index = end


def is_header(line: Line) -> bool:
    """Whether a line amid a table's rows looks like column headers, rather than a row of words."""
    if line.amounts:
        return False
    left, right = line.margins
    if len(line.spans) > 1 and line.left > left + (right - left) / 4 and any(rule.drawn for rule in line.rules):
        return True
    cells = line.spans[1:] or line.spans
    return all(span.bold for span in cells) or 2 * sum(bool(PERIOD.search(span.text)) for span in cells) > len(cells)


def leads_into(line: Line, row: Line) -> bool:
    """Whether a lone line is the start of the first cell of the row under it."""
    is_near = (row.pitch or _WIDEST_GAP) < 1.4 and abs(line.left - row.left) < 2 * row.size
    return is_near and len(row.spans) > 1 and line.right < row.spans[1].left and runs_on(line.text, row.text)


def _is_row(line: Line) -> bool:
    return len(line.spans) > 1 or bool(line.amounts)


def _end(lines: list[Line], start: int) -> int:
    last = start
    while True:
        end = last + 1
        while end < len(lines) and not _is_row(lines[end]) and _hangs(lines[end], lines[last], lines[end - 1]):
            end += 1
        ahead = range(end, min(end + _MOST_BETWEEN + 1, len(lines)))
        following = next((index for index in ahead if _is_row(lines[index])), None)
        if following is None or not _goes_on(lines[max(start, end - _RECALL) : end], lines, end, following):
            return end
        last = following


def _hangs(line: Line, row: Line, above: Line) -> bool:
    """Whether a lone line is the wrapped end of one of a row's cells."""
    if line.pitch is None or line.pitch > 1.45 or abs(line.size - row.size) > 0.6 or len(row.spans) < 2:
        return False
    if any(abs(line.left - span.left) < 1.5 * line.size for span in row.spans[1:] if span not in row.amounts):
        return True
    return line.right < row.spans[1].left and line.text[0].islower() and not any(rule.drawn for rule in above.rules)


def _goes_on(table: list[Line], lines: list[Line], end: int, following: int) -> bool:
    between, row = lines[end:following], lines[following]
    data = [line for line in table if line.amounts]
    pitches = [line.pitch for line in (*between, row)]
    edge = _figures_edge(table)
    stubs = [line for line in between if line.left < edge - 4 * line.size or (line.is_centred and not line.is_ruled)]
    if any(pitch and pitch > _WIDEST_GAP for pitch in pitches) or _is_prose(stubs, edge, row):
        return False
    if any(_is_title(line) for line in stubs) or any(
        line.size > 1.4 * max(table[-1].size, row.size) for line in between
    ):
        return False
    upcoming = [line for line in lines[following : following + 10] if line.amounts][:3]
    if not data:
        # Headers stranded at the foot of a page belong with the rows on the next.
        stranded = bool(upcoming) and len(table) < 8 and is_header(table[-1])
        return stranded if None in pitches else not (stubs and (stubs[0].pitch or 0) > 2.6 and not row.amounts)
    headed = is_header(row) or (len(stubs) < len(between) and not row.amounts)
    if None in pitches:
        return not headed and _line_up(data, upcoming) and (bool(row.amounts) or not stubs)
    apart = (pitches[0] or 0) > 1.9
    if headed:
        titled = len(stubs) > (bool(stubs) and leads_into(stubs[-1], row))
        return not (apart and (titled or not _line_up(data, upcoming)))
    return (
        not apart
        or _line_up(data, [row] if row.amounts else upcoming, slack=2.5)
        or not (stubs or (pitches[0] or 0) > 3)
    )


def _is_title(line: Line) -> bool:
    set_off = line.is_centred or (line.pitch or _WIDEST_GAP) > 2
    return set_off and not line.text.endswith(":") and is_statement_title(line.text)


def _figures_edge(table: list[Line]) -> float:
    """Where the labels end and the other columns begin."""
    figures = [line.amounts[0].left for line in table if line.amounts]
    others = [line.spans[1].left for line in table if len(line.spans) > 1 and (line.amounts or not figures)]
    left = min(line.left for line in table)
    return min((edge for edge in (*figures, *others) if edge > left + table[0].size), default=left)


def _is_prose(stubs: list[Line], edge: float, row: Line) -> bool:
    """Whether the lines between two rows are text of their own, rather than block headings and wrapped labels."""
    wide = [line for line in stubs if line.right > edge + 2 * line.size and line.text.count(" ") > 5]
    if len(stubs) > 5 and any(line.right > edge or (line.pitch or 0) > 2.5 for line in stubs):
        return True
    if len(wide) > 2 or any(line.listed and line.size < row.size for line in stubs):
        return True
    if any(
        line.text.endswith(".") and line.text.count(" ") > 5 and line.text.split()[-1][0].islower() for line in stubs
    ):
        return True
    if not row.amounts and any(_introduces(line) for line in stubs):
        return True
    return bool(wide) and (not row.amounts or ((wide[0].pitch or 9) > 1.9 and (row.pitch or 9) > 1.9))


def _introduces(line: Line) -> bool:
    return line.text.endswith(":") and bool(_POINTER.search(line.text))


def _line_up(earlier: list[Line], later: list[Line], slack: float = 1.2) -> bool:
    """Whether the later figures stand under the earlier ones, to within so many ems."""
    known = {(round(span.left), round(span.right)) for line in earlier for span in line.amounts}
    fits = [
        any(
            abs(right - span.right) < slack * span.size or abs(left + right - 2 * span.centre) < 4
            for left, right in known
        )
        for line in later
        for span in line.amounts
    ]
    return bool(fits) and sum(fits) >= 0.75 * len(fits)


def _start(lines: list[Line], first: int, end: int, floor: int) -> int:
    """Reach up from the first row for headers that stand alone on their lines."""
    table = lines[first:end]
    edge, left = _figures_edge(table), min(line.left for line in table)
    start = first
    for index in range(first - 1, max(floor, first - _MOST_BETWEEN) - 1, -1):
        line, pitch = lines[index], lines[index + 1].pitch
        if _is_row(line) or (pitch or 0) > 2.8 or (is_statement_title(line.text) and line.left < edge):
            break
        if abs(line.margins[0] - table[0].margins[0]) > (table[0].margins[1] - table[0].margins[0]) / 4 and not (
            line.is_ruled or line.bold
        ):
            break  # the end of another column's text
        if _is_over_columns(line, edge, left) or (start == index + 1 and leads_into(line, lines[start])):
            start = index
        elif line.right > edge or pitch is None or start - index > 2:
            break
        elif start == index + 1 and pitch < 1.7 and lines[start].amounts and not line.text.endswith("."):
            start = index  # the first label's first line, or its block heading
    return start


def _is_over_columns(line: Line, edge: float, left: float) -> bool:
    if line.left < left + 0.4 * (edge - left) or (line.left + line.right) / 2 < edge - 3 * line.size:
        return False
    return line.is_ruled or not line.is_centred or (line.left > edge and not SCALE_NOTE.search(line.text))
