"""Which headings and rows each row stands under."""

import re
from dataclasses import dataclass

from tieout.ledger.tables.lines import Line

_INDENT_SLACK = 2  # points
_TOTAL = re.compile(r"(?:sub-?)?totals?\b|net cash\b|cash (?:generated|provided|used)\b.*activities|.*\btotal$", re.I)
_RESULT = re.compile(
    r"(?:gross (?:profit|margin)|operating (?:\(loss\) )?(?:income|profit|loss|earnings)|net (?:\(loss\) )?(?:income|earnings|loss)"
    r"|\(?(?:income|earnings|loss|profit)\b.{0,40}\b(?:before|from operations))",
    re.IGNORECASE,
)
_LEDGER_SIDE = re.compile(r"\b(?:expenses?|costs?|revenues?|sales)\b", re.IGNORECASE)
_SMALL_WORDS = {"total", "subtotal", "and", "of", "the", "net", "from", "in", "by", "for", "to", "other"}


@dataclass(slots=True)
class _Block:
    line: Line
    child_indent: float | None = None  # that of the first row under it
    has_figures: bool = False
    is_outer: bool = False  # another heading follows it directly

    @property
    def name(self) -> str:
        return self.line.label.rstrip(" :—–-")

    @property
    def is_indented(self) -> bool:
        return self.child_indent is not None and self.child_indent > self.line.indent + _INDENT_SLACK


def is_total(label: str) -> bool:
    return not label or bool(_TOTAL.match(label))


def nest(lines: list[Line]) -> None:
    """Give each line its path, and each unlabelled subtotal a label."""
    blocks: list[_Block] = []
    has_labels = any(line.label for line in lines if line.entries)
    for index, line in enumerate(lines):
        following = lines[index + 1 : index + 3]
        if not line.entries:
            _open(blocks, line, is_outer=bool(following) and not following[0].entries)
            continue
        closed = _closed_by(blocks, line)
        if closed is None:
            _leave(blocks, line)
        else:
            del blocks[closed + 1 :]
        line.path = tuple(block.name for block in blocks)
        for block in blocks:
            block.has_figures = True
        if blocks and blocks[-1].child_indent is None:
            blocks[-1].child_indent = line.indent
        if not line.label and has_labels and not _continues_row(lines[index - 1] if index else None, line):
            line.label = f"Total {_uncapitalised(blocks[-1].name)}" if blocks and closed is not None else "Total"
        elif not line.label and index:
            line.label = lines[index - 1].label
        if closed is not None:
            del blocks[closed:]
        elif _is_parent(line, following):
            blocks.append(_Block(line, following[0].indent, has_figures=True))


def _open(blocks: list[_Block], line: Line, is_outer: bool) -> None:
    twins = [i for i, block in enumerate(blocks) if block.has_figures and block.line.label == line.label]
    del blocks[twins[0] if twins else len(blocks) :]
    while blocks and blocks[-1].has_figures and not _holds(blocks[-1], line, is_outer):
        blocks.pop()
    if blocks and blocks[-1].child_indent is None:
        blocks[-1].child_indent = line.indent
    line.path = tuple(block.name for block in blocks)
    blocks.append(_Block(line, is_outer=is_outer))


def _holds(block: _Block, heading: Line, is_outer: bool) -> bool:
    """Whether a new heading stands inside a block that already has figures."""
    if _rank(block.line) > _rank(heading) and not block.line.entries:
        return True
    if abs(heading.indent - block.line.indent) > _INDENT_SLACK:
        return heading.indent > block.line.indent
    if _rank(block.line) < _rank(heading) or block.line.entries:
        return False
    return (block.is_outer and not is_outer) or (
        "activities" in block.name.lower() and "activities" not in heading.label.lower()
    )


def _rank(heading: Line) -> int:
    return heading.bold + (heading.label.isupper() and len(heading.label) > 5)


def _leave(blocks: list[_Block], line: Line) -> None:
    """Close the blocks that a row of figures has stepped out of."""
    while blocks and blocks[-1].has_figures:
        block = blocks[-1]
        outdented = block.is_indented and line.indent <= block.line.indent + _INDENT_SLACK
        if not (outdented or (_RESULT.match(line.label) and _LEDGER_SIDE.search(block.name))):
            return
        blocks.pop()


def _closed_by(blocks: list[_Block], line: Line) -> int | None:
    """The block of which a row is the total."""
    words = _words(line.label)
    if not blocks or not blocks[-1].has_figures:
        return None
    names = [_words(block.name) for block in blocks]
    if not is_total(line.label):
        return len(blocks) - 1 if words == names[-1] and not blocks[-1].line.entries else None
    if not words:
        return len(blocks) - 1
    likeness = [len(words & name) / len(words | name) for name in names]
    best = max(range(len(blocks)), key=lambda index: (likeness[index], index))
    is_part = words > names[best] and not line.label.lower().startswith(("net cash", "cash")) and len(names[best]) == 1
    is_side = words < names[best] and "equity" in names[best] and "liabilitie" in names[best]
    return best if likeness[best] >= 0.3 and not is_part and not is_side else None


def _is_parent(line: Line, following: list[Line]) -> bool:
    """Whether the rows under a row of figures break it down. One indented row alone is more often a subtotal."""
    children = [
        below for below in following if below.indent > line.indent + _INDENT_SLACK and not is_total(below.label)
    ]
    if not children or children[0] is not following[0] or not children[0].entries:
        return False
    if children[0].label.lower().startswith("of which"):
        return True
    is_balance = re.search(r"balance|beginning|\b(?:19|20)\d\d\b", line.label, re.IGNORECASE)
    return (
        len(children) == 2 and not is_balance and not _RESULT.match(line.label) and not _RESULT.match(children[0].label)
    )


def _continues_row(above: Line | None, line: Line) -> bool:
    """Whether an unlabelled row gives the percentages of the row above it."""

    def are_percentages(row: Line) -> bool:
        return all(entry.text.rstrip(")").endswith("%") for entry in row.figures)

    return above is not None and are_percentages(line) and not are_percentages(above)


def _words(label: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-z]{2,}", label.lower()) if word not in _SMALL_WORDS}


def _uncapitalised(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:].islower() else name
