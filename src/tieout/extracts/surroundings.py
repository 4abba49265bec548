"""What belongs with a table: its title and lead-in, its parts on other pages, and its footnotes."""

import re
from collections.abc import Iterator

from tieout.core.document import Block
from tieout.extracts.grid import rows_of
from tieout.extracts.printing import Printing
from tieout.ledger.tables.setting import follows_directly, words_above
from tieout.read.outline import is_subtitle

LOOK_BACK, LOOK_AHEAD = 12, 30  # blocks
_MARK = r"[(\[](\d\d?|[a-zA-Z]|[ivx]+)[)\]]|([*†‡]+)"
_FOOTNOTE = re.compile(rf"{_MARK}|(?:(?:Notes?|Sources?) ?:|N/?[AM]\b)")
_BULLET = re.compile(rf"{_MARK}|[^\w$£€]|\d\d?\.")
_CONTINUED = re.compile(r"\bcont(?:inued|['’]?d)\b", re.IGNORECASE)


def is_layout(block: Block) -> bool:
    """Whether a table only sets out paragraphs, or hangs them from their bullets or footnote marks."""
    rows = [row for row in block.rows if row]
    return all(len(row) == 1 or (len(row) == 2 and _BULLET.fullmatch(row[0].text)) for row in rows)


def is_grid(block: Block) -> bool:
    return bool(block.rows) and not is_layout(block)


def lines_of(block: Block) -> list[str]:
    """A paragraph's text, or those that a table sets out."""
    rows = ([*(f"({mark})" for mark in row[0].marks), *(cell.text for cell in row)] for row in block.rows if row)
    marks = "".join(f"({mark})" for mark in block.marks if f"({mark})" not in block.text)
    return [" ".join(filter(None, row)) for row in rows] or [f"{block.text} {marks}".rstrip()]


def with_surroundings(printing: Printing, index: int) -> list[int]:
    parts = parts_of(printing, index)
    return sorted({*_lead_in(printing, parts[0]), *range(parts[0], parts[-1] + 1), *_footnotes(printing, parts)})


def parts_of(printing: Printing, index: int) -> list[int]:
    """The table, with those that it runs on from and into over page breaks."""
    parts = [index]
    while (before := _grid_beside(printing, parts[0], -1)) is not None and runs_on(printing, before, parts[0]):
        parts.insert(0, before)
    while (after := _grid_beside(printing, parts[-1], 1)) is not None and runs_on(printing, parts[-1], after):
        parts.append(after)
    return parts


def runs_on(printing: Printing, first: int, second: int) -> bool:
    blocks, one, other = printing.blocks, printing.tables.get(first), printing.tables.get(second)
    if max(printing.pages(first), default=-1) + 1 != blocks[second].place.page:
        return False
    if one and other and one.statement and (one.statement, one.entity) == (other.statement, other.entity):
        return True
    titles = {*words_above(blocks, first)[0], *blocks[first].section}
    between = [line for block in blocks[first + 1 : second] for line in lines_of(block)]
    if any(map(_CONTINUED.search, between)):
        return follows_directly(blocks, first, second)
    if not all(line in titles or is_subtitle(line) for line in between):
        return False
    return headers_of(printing, second) in ([], headers_of(printing, first))


def headers_of(printing: Printing, index: int) -> list[str]:
    """The words over its columns of figures."""
    rows = rows_of(printing, index)
    top = next((number for number, row in enumerate(rows) if not row.header), 0)
    return [cell.text for row in rows[:top] for cell in row.cells[1:] if cell.text]


def _grid_beside(printing: Printing, index: int, step: int) -> int | None:
    near = range(index + step, index + step * LOOK_BACK, step)
    return next((n for n in near if 0 <= n < len(printing.blocks) and is_grid(printing.blocks[n])), None)


def _lead_in(printing: Printing, index: int) -> Iterator[int]:
    """Its captions, and the paragraph that announces it, which may stand above an earlier table of the same run."""
    blocks, table = printing.blocks, printing.tables.get(index)
    captions, paragraph = words_above(blocks, index)
    wanted = (table.introduction if table else "") or paragraph
    is_next_to_it = True
    for earlier in reversed(range(max(0, index - LOOK_BACK), index)):
        block = blocks[earlier]
        is_next_to_it = is_next_to_it and not is_grid(block)
        texts = [block.text, *(cell.text for row in block.rows for cell in row)]
        if is_next_to_it and any(text in captions for text in texts):
            yield earlier
        elif wanted and wanted in block.text and block.section == blocks[index].section[: len(block.section)]:
            wanted = ""
            yield earlier
        else:
            is_next_to_it = False


def _footnotes(printing: Printing, parts: list[int]) -> Iterator[int]:
    """Those just under it. Where the table has their marks, also those further on, or under the next table."""
    blocks, last = printing.blocks, parts[-1]
    cells = [cell for part in parts for row in blocks[part].rows for cell in row]
    marks = {mark for cell in cells for mark in cell.marks}
    marks |= {"".join(found) for cell in cells for found in re.findall(_MARK, cell.text)}
    waiting: list[int] = []  # the paragraphs since the last footnote, which are its own if another follows
    has_begun = False
    for later in range(last + 1, min(last + LOOK_AHEAD, len(blocks))):
        block = blocks[later]
        opening = _FOOTNOTE.match(lines_of(block)[0])
        mark = opening and (opening[1] or opening[2])
        if opening and (mark in marks or later == last + 1):
            yield from (*(waiting if has_begun else ()), later)
            marks, last, waiting, has_begun = marks - {mark}, later, [], True
        elif block.section != blocks[parts[-1]].section or (is_grid(block) and (has_begun or waiting)):
            return
        elif not is_grid(block):
            waiting.append(later)
