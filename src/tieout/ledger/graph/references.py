"""What the text points to: "see Note 7", "the table below", a footnote mark."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.document import Block
from tieout.core.ledger import Link, Node
from tieout.ledger.wordlists import has_any

_NUMBER = r"(?:\d{1,2}[A-C]?|[A-Z])\b"
_CITED = re.compile(rf"\b([Nn]ote|Item|Table|Figure)s? ({_NUMBER}(?:(?:,? and |, )\d{{1,2}}\b(?![,.]\d))*)")
_NAMED = re.compile(rf"(?i:(note|item|table|figure)) ?({_NUMBER})|\(?(\d{{1,2}})[.)]? +[A-Z]")
_POINTS = re.compile(
    r"\b(?=[fapctg])(?:(following|above|preceding) (table|chart|graph|figure)"
    r"|(table|chart|graph|figure)s? (below|above))"
    r"|(?:as follows|the following)[^.]{0,60}:$"
)
_CITING, _POINTING = ("ote ", "otes ", "Item", "Table", "Figure"), ("follow", "above", "below", "preceding")
_FOOTNOTE = re.compile(r"\((\w{1,2})\)|([*†‡]{1,3})")
POINTING_REACH = 4  # blocks between a sentence and the table that it calls "below"
FOOTNOTE_REACH = 12


def reference_links(blocks: Sequence[Block], nodes: Sequence[Node]) -> Iterator[Link]:
    named = _named_blocks(blocks)
    for index, block in enumerate(blocks):
        if block.kind != "heading":
            targets = (*_cited(block, named), *_pointed_at(blocks, index), *_footnotes(blocks, index))
            yield from (Link("reference", nodes[index].id, nodes[target].id) for target in targets)


def _named_blocks(blocks: Sequence[Block]) -> dict[tuple[str, str], int]:
    """The heading of each note and item, and each numbered table or figure, by its kind and number."""
    named: dict[tuple[str, str], int] = {}
    for index, block in enumerate(blocks):
        if block.kind in ("heading", "figure") and (match := _NAMED.match(block.text)):
            if match[1]:
                named.setdefault((match[1].lower(), match[2]), index)
            elif any("notes to" in heading.lower() for heading in block.section):
                named.setdefault(("note", match[3]), index)
    return named


def _cited(block: Block, named: dict[tuple[str, str], int]) -> Iterator[int]:
    text = block.text or " | ".join(row[0].text for row in block.rows if row)
    for kind, numbers in _CITED.findall(text) if has_any(text, _CITING) else ():
        keys = ((kind.lower(), number) for number in re.findall(rf"\b{_NUMBER}", numbers))
        yield from (named[key] for key in keys if key in named)


def _pointed_at(blocks: Sequence[Block], index: int) -> Iterator[int]:
    text = blocks[index].text.lower()
    for match in _POINTS.finditer(text) if has_any(text, _POINTING) else ():
        words = match[0]
        kind = "figure" if re.search("chart|graph|figure", words) else "table"
        step = -1 if "above" in words or "preceding" in words else 1
        nearby = (index + step * distance for distance in range(1, POINTING_REACH + 1))
        target = next((n for n in nearby if 0 <= n < len(blocks) and blocks[n].kind == kind), None)
        if target is not None:
            yield target


def _footnotes(blocks: Sequence[Block], index: int) -> Iterator[int]:
    block = blocks[index]
    marks = {*block.marks, *(mark for row in block.rows for cell in row for mark in cell.marks)}
    marks |= {"".join(found) for row in block.rows if row for found in _FOOTNOTE.findall(row[0].text[1:])}
    for later in range(index + 1, min(index + 1 + FOOTNOTE_REACH, len(blocks)) if marks else 0):
        text = blocks[later].text or next((row[0].text for row in blocks[later].rows if row), "")
        if (own := _FOOTNOTE.match(text)) and (mark := own[1] or own[2]) in marks:
            marks.remove(mark)
            yield later
