"""The footnotes and words that qualify a table's figures."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.core.document import Block

_LOOK_AHEAD = 14  # blocks
_FOOTNOTE = re.compile(r"(?:[(\[] ?(\w\w?) ?[)\]]|([*†‡]+)|(\d\d?)[.)]?(?= [A-Z])) ?(\S.{8,})", re.DOTALL)
_QUALIFYING = {
    "unaudited": r"\bunaudited\b",
    "restated": r"\b(?:restated|as revised|recast|as adjusted)",
    "as previously reported": r"\b(?:previously|originally) (?:reported|stated|filed)",
    "non-GAAP": r"\bnon[- ]?(?:gaap|ifrs)\b",
    "pro forma": r"\bpro[- ]?forma\b",
}


@lru_cache(maxsize=8192)
def qualifying_words(text: str) -> tuple[str, ...]:
    return tuple(word for word, pattern in _QUALIFYING.items() if re.search(pattern, text, re.IGNORECASE))


def footnotes_of(blocks: Sequence[Block], index: int) -> dict[str, str]:
    """The text of each mark: from the table's own last rows, or the first that follows it."""
    found: dict[str, str] = {}
    for block in blocks[index : index + _LOOK_AHEAD]:
        rows = (
            " ".join((*(f"({mark})" for mark in row[0].marks if not row[0].text), *(cell.text for cell in row)))
            for row in block.rows
            if 0 < len(row) <= 2
        )
        for text in (block.text, *rows):
            if note := _FOOTNOTE.fullmatch(text.strip()):
                found.setdefault((note[1] or note[2] or note[3]).lower(), note[4])
    return found
