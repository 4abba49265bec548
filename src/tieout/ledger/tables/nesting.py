"""Which headings and rows each row stands under."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, takewhile

from tieout.ledger.tables.lines import Line
from tieout.ledger.tables.wording import is_only_period

_INDENT_SLACK = 2  # points
_LOOK_AHEAD = 40  # rows
_WHOLE_COMPANY = re.compile(r"consolidated|corporate|eliminations|unallocated|intersegment", re.IGNORECASE)
_TOTAL = re.compile(r"(?:sub-?)?totals?\b|net cash\b|cash (?:generated|provided|used)\b.*activities|.*\btotal$", re.I)
_RESULT = re.compile(
    r"gross (?:profit|margin)|(?:operating|net) (?:\(loss\) )?(?:income|profit|loss|earnings)"
    r"|\(?(?:income|earnings|loss|profit)\b.{0,40}\b(?:before|from operations)",
    re.IGNORECASE,
)
_PART_OF_A_RESULT = re.compile(r"\b(?:expenses?|costs?|revenues?|sales)\b", re.IGNORECASE)
_ACTIVITIES = re.compile(r"(?!.*(?:adjust|reconcil)).*\bactivities", re.IGNORECASE)
_WITHIN_ACTIVITIES = re.compile(r"adjust|changes? in|working capital|non-?cash", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?:commitments|contingencies)(?: and (?:commitments|contingen\w+)\b.*|\W*(?:\(|note|$).*)", re.I
)
_SMALL_WORDS = {"total", "subtotal", "and", "of", "the", "net", "from", "in", "by", "for", "to", "other"}


@dataclass(slots=True)
class _Block:
    line: Line
    child_indent: float | None = None  # that of the first row under it
    has_figures: bool = False
    is_outer: bool = False  # another heading follows it directly
    rows: list[Line] = field(default_factory=list)  # so far
    before: "_Block | None" = None  # the block that it has taken over from

    @property
    def name(self) -> str:
        return self.line.label.rstrip(" :—–-")

    @property
    def labels(self) -> list[str]:
        return [row.label for row in self.rows]

    @property
    def is_indented(self) -> bool:
        return self.child_indent is not None and self.child_indent > self.line.indent + _INDENT_SLACK


OpenBlocks = list[_Block]


def nest(lines: list[Line], blocks: OpenBlocks) -> None:
    """Give each line its path and its headings' footnote marks, and each unlabelled subtotal a label.

    `blocks` are those that stand open above the first line. It is left with those that the last line leaves open.
    """
    has_labels = any(line.label for line in lines if line.figures)
    for index, line in enumerate(lines):
        above, below = lines[max(0, index - 2) : index], lines[index + 1 : index + _LOOK_AHEAD]
        if not line.entries:
            line.is_heading = not _is_blank_item(line, blocks, below[:4])
            if line.is_heading:
                _open(blocks, line, below[:1])
            continue
        if blocks and _is_grand_total(line, blocks[-1]):
            blocks.pop()
        closed = _closed_by(blocks, line, below)
        if closed is None:
            _leave(blocks, line)
        else:
            del blocks[closed + 1 :]
        if not line.label and has_labels:
            line.label = _missing_label(line, above, blocks[-1].name if closed is not None else "")
        _enter(blocks, line)
        if closed is not None:
            del blocks[closed:]
        elif _is_parent(line, below[:2]):
            blocks.append(_Block(line, below[0].indent, has_figures=True))


def _is_total(label: str) -> bool:
    return not label or bool(_TOTAL.match(label))


def _is_deeper(line: Line, than: Line) -> bool:
    return line.indent > than.indent + _INDENT_SLACK


def _is_blank_item(line: Line, blocks: list[_Block], below: list[Line]) -> bool:
    """Whether a row without figures is one of a block's items, and no heading."""
    if _PLACEHOLDER.fullmatch(line.label) and not line.label.endswith(":"):
        return True
    if not below or line.label.endswith(":") or _rank(line) or _is_deeper(below[0], line) or is_only_period(line.label):
        return False
    if blocks and _begins_alike(blocks[-1], below):
        return False
    is_among_items = bool(blocks) and blocks[-1].has_figures and blocks[-1].is_indented
    next_figures = next((row for row in below if row.entries), line)
    is_inset = _is_deeper(line, next_figures) and bool(blocks) and blocks[-1].has_figures
    return (is_among_items and _is_deeper(line, blocks[-1].line)) or is_inset


def _begins_alike(block: _Block, below: list[Line]) -> bool:
    """Whether the next row starts a block's own rows over again."""
    has_own_rows = len(block.rows) > 1 and not block.is_outer
    return has_own_rows and bool(below and below[0].entries) and below[0].label == block.rows[0].label


def _open(blocks: list[_Block], heading: Line, below: list[Line]) -> None:
    is_outer = bool(below) and not below[0].entries
    twins = [i for i, block in enumerate(blocks) if block.has_figures and _is_twin(block.line, heading)]
    if blocks and _begins_alike(blocks[-1], below) and _is_set_alike(blocks[-1].line, heading):
        twins.append(len(blocks) - 1)
    was_open = blocks.copy()
    del blocks[twins[0] if twins else len(blocks) :]
    while blocks and blocks[-1].has_figures and not _holds(blocks[-1], heading, is_outer):
        blocks.pop()
    if blocks and blocks[-1].child_indent is None:
        blocks[-1].child_indent = heading.indent
    before = was_open[len(blocks)] if len(was_open) > len(blocks) else None
    blocks.append(_Block(heading, is_outer=is_outer or is_only_period(heading.label), before=before))


def _is_twin(one: Line, other: Line) -> bool:
    """Whether two headings must stand side by side."""
    if _ACTIVITIES.match(one.label) and _ACTIVITIES.match(other.label):
        return True
    return one.label == other.label or (is_only_period(one.label) and is_only_period(other.label))


def _is_set_alike(one: Line, other: Line) -> bool:
    """Capitals are no sign of rank between headings over the same rows, as brands may be printed in them."""
    return one.bold == other.bold and not _is_deeper(one, other) and not _is_deeper(other, one)


def _holds(block: _Block, heading: Line, is_outer: bool) -> bool:
    """Whether a new heading stands inside a block that already has figures."""
    if block.line.entries:
        return _is_deeper(heading, block.line)
    if _rank(block.line) > _rank(heading) or _is_deeper(heading, block.line):
        return True
    if _rank(block.line) < _rank(heading) or _is_deeper(block.line, heading) or block.is_indented:
        return False
    is_supplement = re.match(r"supplement|non-?cash|cash paid|reconciliation", heading.label, re.IGNORECASE)
    return (block.is_outer and not is_outer) or bool(_ACTIVITIES.match(block.name) and not is_supplement)


def _rank(heading: Line) -> int:
    return heading.bold + (heading.label.isupper() and len(heading.label) > 5)


def _leave(blocks: list[_Block], line: Line) -> None:
    """Close the blocks that a row of figures has stepped out of."""
    while blocks and blocks[-1].has_figures:
        block = blocks[-1]
        is_outdented = block.is_indented and bool(line.label) and not _is_deeper(line, block.line)
        is_result = _RESULT.match(line.label) and _PART_OF_A_RESULT.search(block.name)
        is_net_flow = (
            _TOTAL.match(line.label) and _ACTIVITIES.match(line.label) and _WITHIN_ACTIVITIES.search(block.name)
        )
        if not (is_outdented or is_result or is_net_flow):
            return
        blocks.pop()


def _enter(blocks: list[_Block], line: Line) -> None:
    line.path = tuple(block.name for block in blocks)
    line.marks += tuple(mark for block in blocks if not block.line.entries for mark in block.line.marks)
    for block in blocks:
        block.has_figures = True
        block.rows.append(line)
    if blocks and blocks[-1].child_indent is None:
        blocks[-1].child_indent = line.indent


def _is_grand_total(line: Line, block: _Block) -> bool:
    """Whether a row that follows a block's own is the total of it and the block before it."""
    before = block.before
    if before is None or not block.rows or not line.label:
        return False
    words = _words(line.label)
    if _is_total(line.label) and words and words < _words(block.name) and words < _words(before.name):
        return True  # "Total tax" after "Current tax" and "Deferred tax"
    is_complete = len(block.rows) == len(before.rows) > 1 and block.labels == before.labels
    return (
        is_complete and bool(_is_total(line.label) or _WHOLE_COMPANY.match(line.label)) and _likeness(line, block) < 0.3
    )


def _closed_by(blocks: list[_Block], line: Line, below: list[Line]) -> int | None:
    """The block of which a row is the total."""
    if not blocks or not blocks[-1].has_figures or _gives_percentages(line):
        return None
    if not line.label and (footed := _footed_by(blocks, line)) is not None:
        return footed
    words = _words(line.label)
    if not _is_total(line.label):
        return len(blocks) - 1 if words == _words(blocks[-1].name) and not blocks[-1].line.entries else None
    likeness, best = max((_likeness(line, block), index) for index, block in enumerate(blocks))
    block, name = blocks[best], _words(blocks[best].name)
    later = takewhile(lambda row: not _is_twin(row, block.line), below)
    if any(_words(row.label) and _is_total(row.label) and _likeness(row, block) > max(likeness, 0.6) for row in later):
        return None
    goes_on = block.is_indented and below and below[0].entries and _is_deeper(below[0], block.line)
    if words and words != name and goes_on and not _is_total(below[0].label) and not _RESULT.match(below[0].label):
        return None
    # "Total current assets" does not close "Assets", nor "Total liabilities" "Liabilities and equity".
    is_part = words > name and len(name) == 1 and not _ACTIVITIES.match(line.label)
    is_side = words < name and {"equity", "liabilitie"} <= name and bool(words)
    return best if likeness >= 0.3 and not is_part and not is_side else None


def _footed_by(blocks: list[_Block], total: Line) -> int | None:
    """The outer block whose rows add up to an unlabelled total, where those of the innermost do not."""
    headed = [index for index, block in enumerate(blocks) if not block.line.entries]
    footed = next((index for index in reversed(headed) if _adds_up(blocks[index].rows, total)), None)
    return None if footed == len(blocks) - 1 else footed


def _adds_up(rows: list[Line], total: Line) -> bool:
    """In the total's first column. A subtotal stands in for the rows that it sums."""
    figure = next((figure for figure in total.figures if figure.number.digits), None)
    parts: list[Decimal] = []
    for value in (f.number.digits for row in rows for f in row.figures if figure and f.column == figure.column):
        sums = list(accumulate(reversed(parts)))
        if value and value in sums[1:]:
            del parts[-sums.index(value, 1) - 1 :]
        parts.append(value)
    return figure is not None and len(parts) > 1 and sum(parts) == figure.number.digits


def _likeness(total: Line, block: _Block) -> float:
    """How well a total's label fits a block's name, from 0 to 1. A bare "Total" fits any heading fairly well."""
    words, name = _words(total.label), _words(block.name)
    if words:
        return len(words & name) / len(words | name)
    return 0.5 if not block.line.entries or _is_deeper(total, block.line) else 0


def _is_parent(line: Line, below: list[Line]) -> bool:
    """Whether the rows under a row of figures break it down. One indented row alone is more often a subtotal."""
    children = [row for row in below if _is_deeper(row, line) and not _is_total(row.label)]
    if not children or children[0] is not below[0] or not children[0].entries:
        return False
    if children[0].label.lower().startswith("of which"):
        return True
    is_balance = re.search(r"balance|beginning|\b(?:19|20)\d\d\b|january 1", line.label, re.IGNORECASE)
    return len(children) == 2 and not is_balance and not any(_RESULT.match(row.label) for row in (line, children[0]))


def _gives_percentages(line: Line) -> bool:
    return not line.label and all(figure.number.unit == "percent" for figure in line.figures)


def _missing_label(line: Line, above: list[Line], block: str) -> str:
    if above and _gives_percentages(line) and not all(figure.number.unit for figure in above[-1].figures):
        return f"{above[-1].label} %"
    if block and not is_only_period(block):
        return f"Total {block.lower() if block[1:].islower() or block.isupper() else block}"
    if len(above) == 2 and re.match(r"less\b|accumulated|allowance", above[1].label, re.IGNORECASE):
        return f"{above[0].label}, net"
    return "Total"


@lru_cache(maxsize=4096)
def _words(label: str) -> frozenset[str]:
    words = re.findall(r"[a-z]{2,}", re.sub(r"\([^()]*\)", "", label.lower()))
    return frozenset(word.rstrip("s") for word in words if word not in _SMALL_WORDS)
