"""An extract as text, with one line of headers over each table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from tieout.core.extract import Extract, ExtractBlock, ExtractRow

WIDEST_COLUMN = 60  # a longer cell sticks out, and widens no other row
_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#=+-](?![\d(])", re.MULTILINE)


def flattened(rows: Sequence[ExtractRow]) -> Iterator[tuple[bool, list[str]]]:
    """Each row's texts, and whether it is a header. Headers that stand over one another become one row."""
    for is_header, run in groupby(rows, lambda row: row.header):
        if is_header:
            yield True, _header(list(run))
        else:
            for row in run:
                label, *others = (cell.text for cell in row.cells)
                yield False, ["  " * row.level + label, *others]


def figure_columns(rows: Sequence[ExtractRow]) -> set[int]:
    return {n for row in rows for n, cell in enumerate(row.cells) if n and cell.number is not None}


def aligned(block: ExtractBlock) -> str:
    """For reading as it is."""
    return "\n".join(filter(None, (block.text, *(" | ".join(row).rstrip(" |") for row in _padded(block.rows, str)))))


def compact(block: ExtractBlock) -> str:
    """For a model, which pays for every space."""
    if block.kind == "heading":
        return f"# {block.text}"
    rows = ("|".join(map(str.strip, texts)).rstrip("|") for _, texts in flattened(block.rows))
    return "\n".join(filter(None, (f"[table {block.id}]" if block.rows else "", block.text, *rows)))


def with_pages(blocks: Sequence[ExtractBlock], written: Callable[[ExtractBlock], str], mark: str) -> Iterator[str]:
    """Each block's text, with `mark` and the page's number wherever a new page begins."""
    for number, (page, run) in enumerate(groupby(blocks, lambda block: block.page)):
        if number and page:
            yield mark.format(page)
        yield from map(written, run)


def markdown(extract: Extract) -> str:
    top = min((block.level for block in extract.blocks if block.kind == "heading"), default=0)

    def written(block: ExtractBlock) -> str:
        text = _escaped(block.text).replace("\n", "\n\n")
        if block.kind == "heading":
            return f"{'#' * min(6, block.level - top + 2)} {text}"
        return "\n\n".join(filter(None, (text, _markdown_table(block.rows)))) if block.rows else text

    source = _escaped(", ".join(filter(None, (extract.company, extract.place))))
    others = "\n".join(f"- {_escaped(str(each))}" for each in extract.others if not extract.blocks)
    parts = (
        f"# {_escaped(extract.title)}",
        f"Source: {source}",
        *extract.notes,
        *with_pages(extract.blocks, written, "*Page {}*"),
        others,
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_table(rows: Sequence[ExtractRow]) -> str:
    lines, right = _padded(rows, _escaped), figure_columns(rows)
    blank = [[""] * len(lines[0])] * (not rows[0].header)
    header, *body = (*blank, *lines)
    rule = ["---:" if n in right else "---" for n in range(len(header))]
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *body))


def _padded(rows: Sequence[ExtractRow], written: Callable[[str], str]) -> list[list[str]]:
    lines, right = [[written(text) for text in texts] for _, texts in flattened(rows)], figure_columns(rows)
    widths = [
        max((len(text) for text in column if len(text) <= WIDEST_COLUMN), default=0)
        for column in zip(*lines, strict=True)
    ]
    return [[(text.rjust if n in right else text.ljust)(widths[n]) for n, text in enumerate(line)] for line in lines]


def _header(rows: Sequence[ExtractRow]) -> list[str]:
    """Words over all of several columns are said once, in the corner."""
    columns: list[list[str]] = [[] for _ in rows[0].cells]
    for row in rows:
        for start, cell in enumerate(row.cells):
            is_banner = cell.span > 1 and start <= 1 and start + cell.span == len(columns)
            for column in columns[:1] if is_banner else columns[start : start + cell.span]:
                column += [cell.text] * bool(cell.text)
    return [" ".join(column) for column in columns]


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: f"\\{match[0]}", text)
