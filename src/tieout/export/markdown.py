"""A draft's Markdown as HTML that loads nothing and links nowhere. Any HTML in it stays text."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

_ROWS = re.compile(r"^(?: {0,3}\|.*(?:\n|\Z))+", re.M)
_DIVIDER = re.compile(r"[|: -]*-[|: -]*")
_BAR = re.compile(r"(?<!\\)\|")
_TIMES = re.compile(r"(?<=[\d)])\*(?=[\d($])")

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table").disable("reference")
_MARKDOWN.add_render_rule("link_open", lambda *_: "<u>")
_MARKDOWN.add_render_rule("link_close", lambda *_: "</u>")
_MARKDOWN.add_render_rule("image", lambda _, tokens, index, *__: escape(tokens[index].content))


def blocks_of(text: str) -> Iterator[str]:
    """Each heading, paragraph, list and table."""
    text = _ROWS.sub(_as_table, _TIMES.sub(r"\\*", re.sub(r"\r\n?", "\n", text)))
    block: list[Token] = []
    for token in _MARKDOWN.parse(text):
        block.append(token)
        if token.level == 0 and token.nesting < 1:
            yield _MARKDOWN.renderer.render(block, _MARKDOWN.options, {})
            block = []


def _as_table(lines: re.Match[str]) -> str:
    """Markdown wants a divider under the header, and would drop the cells of a row that is wider than it."""
    rows = [line.strip() for line in lines[0].split("\n") if line.strip()]
    rows = [row for number, row in enumerate(rows) if number != 1 or not _DIVIDER.fullmatch(row)]
    cells = [_BAR.split(row.removeprefix("|").removesuffix("|")) for row in rows]
    width = max(map(len, cells))
    is_numeric = [any(re.match(r"\W*\d", "".join(row[n : n + 1])) for row in cells[1:]) for n in range(width)]
    divider = ["--:" if n and is_numeric[n] else "---" for n in range(width)]
    table = [cells[0] + [" "] * (width - len(cells[0])), divider, *cells[1:]]
    return "\n" + "".join(f"|{'|'.join(row)}|\n" for row in table) + "\n"
