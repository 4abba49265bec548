"""Tables that start again on the next page, joined into one."""

from dataclasses import replace

from tieout.core.document import Block, Row
from tieout.read.outline import Draft, is_subtitle
from tieout.read.pdf.tokens import CONTINUED, is_amount

_MOST_TITLES = 4  # lines over the second part, such as the company, the title and the scale


def join_continued(drafts: list[Draft]) -> list[Draft]:
    joined: list[Draft] = []
    for draft in drafts:
        index = _first_part(joined, draft.block) if draft.block.rows else None
        rest = None if index is None else _new_rows(joined[index].block.rows, draft.block.rows)
        if index is None or rest is None:
            joined.append(draft)
        else:
            first = joined[index].block
            joined[index:] = [Draft(replace(first, rows=first.rows + rest))]
    return joined


def _first_part(drafts: list[Draft], table: Block) -> int | None:
    """The table that ended the page before, if only a repeat of its titles has come since."""
    recent = range(len(drafts) - 1, max(len(drafts) - _MOST_TITLES - 2, -1), -1)
    index = next((index for index in recent if drafts[index].block.rows), None)
    if index is None or _last_page(drafts[index].block) + 1 != table.place.page:
        return None
    titles = {draft.block.text for draft in drafts[max(index - _MOST_TITLES, 0) : index]}
    between = [draft.block.text for draft in drafts[index + 1 :]]
    repeats = all(CONTINUED.sub("", text) in {*titles, ""} for text in between)
    return index if repeats and not (between and all(map(is_subtitle, between)) and len(titles) > 2) else None


def _last_page(table: Block) -> int:
    return max(row[0].place.page or 0 for row in table.rows if row)


def _new_rows(first: tuple[Row, ...], second: tuple[Row, ...]) -> tuple[Row, ...] | None:
    """The second part without its repeated headers, if it has the first's columns and none of its own."""
    if _width(first) != _width(second):
        return None
    headers = _headers(second)
    if headers and _texts(headers) != _texts(_headers(first)):
        return None
    rest = second[len(headers) :]
    labels = [{row[0].text for row in part if len(row) > 1} for part in (first[len(headers) :], rest)]
    is_twin = bool(headers) and len(labels[0] & labels[1]) > len(labels[1]) / 2  # the same rows, for something else
    return None if is_twin else rest


def _width(rows: tuple[Row, ...]) -> int:
    return max(row[-1].right for row in rows if row)


def _headers(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    count = 0
    for index, row in enumerate(rows):
        if any(cell.left and is_amount(cell.text) for cell in row):
            return rows[:count]
        if row and row[-1].left:
            count = index + 1
    return rows[:1]


def _texts(rows: tuple[Row, ...]) -> list[list[str]]:
    return [[CONTINUED.sub("", cell.text) for cell in row] for row in rows]
