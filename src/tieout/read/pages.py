"""Undo what pagination does to the text: running headers and footers, and paragraphs cut in two."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.document import Block
from tieout.read.outline import Draft, is_statement_title

EDGE_BLOCKS = 5  # how many blocks at the top or foot of a page may be furniture
MIN_REPEATS = 3
MAX_FURNITURE_CHARS = 200

_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?(?:[a-z]{1,2} ?- ?)?(?:\d{1,3}|[ivx]{1,5})(?: of \d+)?[-–—. ]*", re.I)
_CONTENTS_LINK = re.compile(r"(?:(?:back|return) to )?(?:(?:financial )?table of contents|contents|index)", re.I)
_SCALE = re.compile(r"thousands|millions|billions", re.I)
_DIGITS = re.compile(r"\d+")


def without_furniture(drafts: Sequence[Draft]) -> list[Draft]:
    """Drop page numbers, links to the contents, and lines that recur at the edge of neighbouring pages."""
    pages = [list(page) for _, page in groupby(drafts, lambda draft: draft.block.place.page)]
    if len(pages) < 2:
        return list(drafts)
    tops = _pages_by_line([page[:EDGE_BLOCKS] for page in pages])
    feet = _pages_by_line([page[-EDGE_BLOCKS:] for page in pages])
    kept = []
    for number, page in enumerate(pages):
        dropped = {id(draft) for draft in _furniture(page[:EDGE_BLOCKS], number, tops, keep_first=True)}
        dropped |= {id(draft) for draft in _furniture(page[::-1][:EDGE_BLOCKS], number, feet, keep_first=False)}
        kept += [draft for draft in page if id(draft) not in dropped]
    return kept


def rejoined(drafts: Sequence[Draft]) -> list[Draft]:
    """Join each paragraph that stops in mid-sentence at the foot of a page to its rest on the next."""
    joined: list[Draft] = []
    for draft in drafts:
        if joined and _runs_on(joined[-1], draft):
            first, rest = joined[-1].block, draft.block
            tags = tuple(replace(tag, offset=tag.offset + len(first.text) + 1) for tag in rest.tags)
            block = replace(
                first, text=f"{first.text} {rest.text}", tags=first.tags + tags, marks=first.marks + rest.marks
            )
            joined[-1] = replace(joined[-1], block=block)
        else:
            joined.append(draft)
    return joined


def unpaged(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """The blocks without page numbers, if no page break comes between them."""
    if any(block.place.page != 1 for block in blocks):
        return tuple(blocks)
    return tuple(
        replace(
            block,
            place=replace(block.place, page=None),
            rows=tuple(
                tuple(replace(cell, place=replace(cell.place, page=None)) for cell in row) for row in block.rows
            ),
        )
        for block in blocks
    )


def _line(draft: Draft) -> str:
    """The words of a block that is small enough to be furniture; otherwise nothing."""
    block = draft.block
    cells = [cell for row in block.rows for cell in row]
    if block.tags or len(cells) > 4 or any(cell.tags for cell in cells):
        return ""
    text = block.text or " ".join(cell.text for cell in cells)
    return text if len(text) <= MAX_FURNITURE_CHARS else ""


def _pattern(line: str) -> str:
    return _DIGITS.sub("#", line.casefold())


def _pages_by_line(edges: Sequence[Sequence[Draft]]) -> dict[str, set[int]]:
    pages = defaultdict(set)
    for number, edge in enumerate(edges):
        for draft in edge:
            pages[_pattern(_line(draft))].add(number)
    return pages


def _furniture(edge: Sequence[Draft], page: int, seen: dict[str, set[int]], *, keep_first: bool) -> Iterator[Draft]:
    """Peel a page from its edge inwards, up to the first block of content."""
    for draft in edge:
        line = _line(draft)
        if _PAGE_NUMBER.fullmatch(line) or _CONTENTS_LINK.fullmatch(line):
            yield draft
            continue
        pages = seen[_pattern(line)]
        recurs = len(pages) >= MIN_REPEATS and not pages.isdisjoint((page - 2, page - 1, page + 1, page + 2))
        if not line or not recurs or is_statement_title(line):
            return
        # A running header's first appearance is often the section's real title, and a scale is needed on every page.
        is_first = pages.isdisjoint((page - 2, page - 1))
        if not (keep_first and (is_first or _SCALE.search(line))):
            yield draft


def _runs_on(first: Draft, rest: Draft) -> bool:
    before, after = first.block, rest.block
    if before.place.page == after.place.page or not before.kind == after.kind == "paragraph":
        return False
    if before.text.rstrip("”\"’')").endswith((".", ":", ";", "?", "!")) or len(before.text) < 60:
        return False
    is_plain = rest.look is not None and not (rest.lead or rest.look.bold or rest.look.italic or rest.look.underline)
    is_sentence = after.text.endswith((".", ":")) and (after.text[0].isalnum() or after.text[0] in "$€£“")
    return (after.text.split()[0].islower() and after.text[0].isalpha()) or (
        is_plain and is_sentence and len(before.text) > 120
    )
