"""A page's reading order: its text columns, told apart from the columns of a table."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from tieout.read.pdf.lines import level_groups
from tieout.read.pdf.sheet import Rule, Span
from tieout.read.pdf.tokens import CURRENCY, YEAR, is_amount, is_wordy

_NARROWEST = 9  # ems: no column of text is narrower
_MOST_GUTTERS = 10
_DEEPEST = 6


def columns_of(spans: list[Span], rules: list[Rule], depth: int = 0) -> list[list[Span]]:
    """Cut at the best gutter, into what is above it, left, right and below; then cut those in turn."""
    if not spans:
        return []
    bands = [(x, band) for x in _gutters(spans) for band in _bands(spans, rules, x)] if depth < _DEEPEST else []
    for x, band in sorted(bands, key=lambda found: -len(found[1])):
        left, right = [span for span in band if span.left < x], [span for span in band if span.left >= x]
        if _are_columns(left, right):
            inside, top = set(band), band[0].baseline
            above = [span for span in spans if span not in inside and span.baseline <= top]
            below = [span for span in spans if span not in inside and span.baseline > top]
            return [column for part in (above, left, right, below) for column in columns_of(part, rules, depth + 1)]
    return [spans]


def _gutters(spans: list[Span]) -> list[float]:
    """Just left of where several lines of words start, away from the margin."""
    margin = min(span.left for span in spans)
    starts = Counter(
        int(span.left // 3)
        for span in spans
        if span.left > margin + _NARROWEST * min(span.size, 10) and len(span.text) > 5 and not is_amount(span.text)
    )
    shared = Counter({start: starts[start] + starts[start + 1] for start in starts})
    return sorted(3 * start - 1 for start, count in shared.most_common(_MOST_GUTTERS) if count >= 3)


def _bands(spans: list[Span], rules: list[Rule], x: float) -> Iterator[list[Span]]:
    """Each stretch of the page, top to bottom, in which nothing crosses `x`."""
    top, bottom = min(span.baseline for span in spans), max(span.baseline for span in spans)
    walls = [(rule.y, None) for rule in rules if rule.left < x - 12 and rule.right > x + 12 and top < rule.y < bottom]
    crossing = {round(span.baseline) for span in spans if span.left < x < span.right + 0.4 * span.size}
    marks = [(span.baseline, None if round(span.baseline) in crossing else span) for span in spans]
    for _, run in groupby(sorted([*walls, *marks], key=lambda mark: mark[0]), key=lambda mark: mark[1] is None):
        band = [span for _, span in run if span]
        if len(band) >= 6 and (band := _without_wide_tables(band, x)):
            yield band


def _without_wide_tables(band: list[Span], x: float) -> list[Span]:
    """Trim from both ends any table whose labels are left of the gutter and whose figures are right of it."""
    slabs = [[band[0]]]
    for above, span in pairwise(band):
        if span.baseline - above.baseline > 2 * span.size:
            slabs.append([])
        slabs[-1].append(span)
    for end in (0, -1):
        while slabs and _is_bare([span for span in slabs[end] if span.left >= x]):
            slabs.pop(end)
    return [span for slab in slabs for span in slab]


def _is_bare(spans: list[Span]) -> bool:
    """Rows of figures with no labels."""
    starts = [group[0].text for group in level_groups(spans)]
    bare = sum(bool(is_amount(text) or CURRENCY.fullmatch(text)) for text in starts)
    return bare >= max(2, 0.4 * len(starts))


def _are_columns(left: list[Span], right: list[Span]) -> bool:
    if len(left) < 3 or len(right) < 3:
        return False
    one, other = level_groups(left), level_groups(right)
    if _is_bare(right) or _is_keyed(one, other):
        return False
    prose = _is_prose(one), _is_prose(other)
    if all(prose):
        return True
    tables = _is_table(one), _is_table(other)
    alike = 0.6 < _width(left) / _width(right) < 1.7
    if all(tables):
        return alike and (not _in_step(one, other) or _share_years(left, right))
    if prose[0]:
        return tables[1] or not _in_step(one, other)
    return prose[1] and ((tables[0] and alike) or not _in_step(other, one))


def _width(spans: list[Span]) -> float:
    return max(max(span.right for span in spans) - min(span.left for span in spans), 1)


def _is_prose(lines: list[list[Span]]) -> bool:
    """Several lines of words run on from the line above, which had filled the column."""
    run_on = sum(
        is_wordy(above[0].text)
        and above[0].right - above[0].left > _NARROWEST * above[0].size
        and is_wordy(line[0].text)
        and line[0].text[0].islower()
        and not any(is_amount(span.text) for span in line[1:2])
        for above, line in pairwise(lines)
    )
    return run_on >= max(2, min(0.2 * len(lines), 5))


def _is_table(lines: list[list[Span]]) -> bool:
    labels = [line[0].text for line in lines if len(line) > 1 and is_amount(line[-1].text)]
    return len({label for label in labels if sum(map(str.isalpha, label)) > 3}) >= max(3, 0.25 * len(labels))


def _levels(lines: list[list[Span]]) -> set[int]:
    return {round(line[0].baseline) + slack for line in lines for slack in (-1, 0, 1)}


def _in_step(one: list[list[Span]], other: list[list[Span]]) -> bool:
    """Nearly every line of the shorter side is level with a line of the longer, as in one table."""
    short, long = sorted((one, other), key=len)
    levels = _levels(long)
    return sum(round(line[0].baseline) in levels for line in short) >= 0.8 * len(short)


def _is_keyed(one: list[list[Span]], other: list[list[Span]]) -> bool:
    """Each entry on the left starts level with an entry on the right: a table of words."""
    starts = [
        [line for above, line in pairwise(side) if line[0].baseline - above[0].baseline > 1.7 * line[0].size]
        for side in (one, other)
    ]
    levels = _levels(starts[1])
    return len(starts[0]) >= 3 and all(round(line[0].baseline) in levels for line in starts[0]) and not _is_prose(one)


def _share_years(left: list[Span], right: list[Span]) -> bool:
    """Each side has the same years over its columns, so each is a table of its own."""
    years = [
        [word.text for span in side[:12] for word in span.words if YEAR.fullmatch(word.text)] for side in (left, right)
    ]
    return len(set(years[0])) > 1 and years[0] == years[1]
