"""The spans of one column of a page, as lines."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from tieout.read.pdf.sheet import Frame, Rule, Sheet, Span
from tieout.read.pdf.spans import span_of, starts_figure
from tieout.read.pdf.tokens import (
    AMOUNT,
    CLAUSE_NUMBER,
    CLOSER,
    CURRENCY,
    DAY,
    GRADE_END,
    HEADING_NUMBER,
    LIST_MARK,
    MARK,
    MONTH_END,
    is_amount,
)


@dataclass(slots=True, eq=False)
class Line:
    spans: list[Span]  # left to right
    frame: Frame
    margins: tuple[float, float]  # of its column
    baseline: float
    size: float
    text: str
    amounts: list[Span]  # the figures after its label
    pitch: float | None = None  # from the baseline above, in ems; None at the top of a column
    rules: list[Rule] = field(default_factory=list)  # between it and the next line
    listed: bool = False  # it starts with a bullet or number that is set apart

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right

    @property
    def is_centred(self) -> bool:
        """In its column, and not merely because it fills it."""
        left, right = self.margins
        return self.left > left + 3 * self.size and abs(self.left + self.right - left - right) < 3 * self.size

    @property
    def is_ruled(self) -> bool:
        """Whether a rule of its own runs under it, as under a header that spans columns."""
        return any(
            rule.drawn and self.margins[0] + 3 * self.size < rule.left < self.left - 1 and rule.right > self.right + 1
            for rule in self.rules
        )

    @property
    def bold(self) -> bool:
        return all(span.bold for span in self.spans)

    @property
    def italic(self) -> bool:
        return all(span.italic for span in self.spans)


def level_groups(spans: list[Span]) -> list[list[Span]]:
    """Spans that stand side by side, from the top."""
    groups: list[list[Span]] = []
    for span in sorted(spans, key=attrgetter("baseline")):
        first = groups[-1][0] if groups else None
        if first is None or span.baseline - first.baseline > 0.42 * min(span.size, first.size):
            groups.append([])
        groups[-1].append(span)
    for group in groups:
        group.sort(key=attrgetter("left"))
    return groups


def lines_of(spans: list[Span], sheet: Sheet) -> list[Line]:
    margins = min(span.left for span in spans), max(span.right for span in spans)
    lines = [_line(group, sheet.frame, margins) for group in _with_stray_marks(level_groups(spans))]
    for above, line in pairwise(lines):
        line.pitch = (line.baseline - above.baseline) / max(line.size, above.size)
        line.amounts = [span for span in line.amounts if not _ends_header(span, above)]
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        floor = below.baseline - 0.4 * below.size if below else line.baseline + 1.5 * line.size
        between = sheet.rules[bisect_left(sheet.rules, (line.baseline,)) : bisect_left(sheet.rules, (floor,))]
        line.rules = [rule for rule in between if rule.right > margins[0] and rule.left < margins[1]]
    return lines


def _with_stray_marks(groups: list[list[Span]]) -> list[list[Span]]:
    """Footnote marks in cells of their own may stand well above their row."""
    for group, below in pairwise(groups):
        if all(
            _is_small_mark(span, below[0]) and below[0].baseline - span.baseline < 1.5 * below[0].size for span in group
        ):
            below[:] = sorted(group + below, key=attrgetter("left"))
            group.clear()
    return [group for group in groups if group]


def _is_small_mark(span: Span, beside: Span) -> bool:
    is_raised = span.baseline < beside.baseline - 0.1 * beside.size or not span.text[0].isalnum()
    return span.size < 0.85 * beside.size and is_raised and bool(MARK.fullmatch(span.text))


def _ends_header(span: Span, above: Line) -> bool:
    """Whether a number only finishes a header that wrapped, as "June 30" and "Level 3" may."""
    return bool(DAY.fullmatch(span.text)) and any(
        other.left - 1 < span.centre < other.right + 1
        and (MONTH_END.search(other.text) or GRADE_END.search(other.text))
        for other in above.spans
    )


def _line(group: list[Span], frame: Frame, margins: tuple[float, float]) -> Line:
    spans = _with_symbols(group)
    listed = len(spans) > 1 and (_is_list_mark(spans[0], spans[1]) or _is_clause(spans))
    if listed:
        spans[:2] = [_joined(spans[:2])]
    if len(spans) > 1 and _is_justified(spans, margins):
        spans = [_joined(spans)]
    main = max(spans, key=lambda span: span.right - span.left)
    stub = margins[0] + 0.15 * (margins[1] - margins[0])
    amounts = [span for span in spans if span.right > stub and is_amount(span.text)]
    if 2 * len(amounts) < len(spans) - 1 and all(span.bold and MARK.fullmatch(span.text) for span in amounts):
        amounts = []  # a header's footnote mark, wrapped onto a line of its own
    text = " ".join([span.text for span in spans])
    return Line(spans, frame, margins, main.baseline, main.size, text, amounts, listed=listed)


def _joined(spans: list[Span]) -> Span:
    return span_of([word for span in spans for word in span.words])


def _with_symbols(group: list[Span]) -> list[Span]:
    """Join each currency sign, closing bracket and percent sign to its figure, and pieces that all but touch."""
    spans = group[:1]
    for span in group[1:]:
        last = spans[-1]
        gap = (span.left - last.right) / max(span.size, last.size)
        if _is_small_mark(span, last) and (gap < 2.5 or (is_amount(last.text) and gap < 5)):
            for word in span.words:
                word.raised = True
            spans[-1] = _joined([last, span])
        elif (
            (
                -0.3 < gap < 0.3
                and not CURRENCY.fullmatch(span.text)
                and not starts_figure(last.text, span.words[0].text)
            )
            or (CURRENCY.fullmatch(last.text) and AMOUNT.fullmatch(span.text) and not CURRENCY.match(span.text, 0, 1))
            or (CURRENCY.fullmatch(last.text) and span.text[0] == "(" and AMOUNT.fullmatch(span.text))
            or (gap < 4 and CLOSER.fullmatch(span.text) and is_amount(last.text))
        ):
            spans[-1] = _joined([last, span])
        else:
            spans.append(span)
    return spans


def _is_list_mark(mark: Span, text: Span) -> bool:
    if AMOUNT.fullmatch(text.text):
        return False
    gap = (text.left - mark.right) / text.size
    return bool((gap < 5 and LIST_MARK.fullmatch(mark.text)) or (gap < 14 and HEADING_NUMBER.fullmatch(mark.text)))


def _is_clause(spans: list[Span]) -> bool:
    """A numbered clause, footnote or exhibit, or a numbered heading in bold."""
    number, text = spans[:2]
    is_near = text.left - number.right < 6 * text.size
    is_sentence = len(text.words) > 5 and not (text.text[0].islower() and is_amount(number.text))
    is_heading = number.bold and text.bold and len(number.text) < 3 and text.text[0].isupper()
    return len(spans) == 2 and is_near and (is_sentence or is_heading) and bool(CLAUSE_NUMBER.fullmatch(number.text))


def _is_justified(spans: list[Span], margins: tuple[float, float]) -> bool:
    """A line of prose whose spaces were stretched to fill the column, or doubled after a sentence."""
    em = spans[0].size
    gaps = [after.left - before.right for before, after in pairwise(spans)]
    if max(gaps) > 2.5 * em or sum(is_amount(span.text) for span in spans) > len(spans) / 3:
        return False
    if all(span.text[-1] in ".:?”" for span in spans[:-1]) and max(gaps) < 1.6 * em:
        return True
    full = spans[0].left < margins[0] + 3 * em and spans[-1].right > margins[1] - em
    spread = (max(gaps) - min(gaps)) / em
    return full and (
        (spread < 0.1 and len(gaps) > 2) or (spread < 0.4 and any(span.text[0].islower() for span in spans[1:]))
    )
