"""The footnotes and words that qualify a table's figures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from tieout.core.document import Block
from tieout.ledger.tables.setting import Setting

_LOOK_AHEAD = 20  # blocks
_FOOTNOTE = re.compile(r"(?:[(\[] ?(\w\w?) ?[)\]]|([*†‡]+)|(\d\d?|[a-z](?=[.)]))[.)]?(?= [A-Z])) ?(\S.{8,})", re.DOTALL)
_QUALIFYING = {
    word: re.compile(pattern)
    for word, pattern in {
        "unaudited": r"\bunaudited\b",
        "restated": r"\b(?:restated|as revised|recast)",
        "as previously reported": r"\b(?:previously|originally) (?:reported|stated|filed)",
        "non-GAAP": r"\bnon[- ]?(?:gaap|ifrs)\b",
        "pro forma": r"\bpro[- ]?forma\b",
    }.items()
}


class Notes:
    """Finds the notes of one table's figures."""

    def __init__(self, blocks: Sequence[Block], index: int, setting: Setting) -> None:
        self._blocks = blocks[index : index + _LOOK_AHEAD]
        around = " ".join((setting.title, *setting.captions))
        # A reconciliation holds reported figures too, and a sentence may mention a restatement that they are not.
        words = [word for word in _qualifying(around) if word != "non-GAAP" or "reconcil" not in around.lower()]
        words += [word for word in _qualifying(setting.introduction) if word in ("unaudited", "pro forma")]
        self._general = (
            *words,
            *(word for word in _qualifying(" ".join(blocks[index].section)) if word == "unaudited"),
        )

    def of(self, texts: Iterable[str], marks: Sequence[str]) -> tuple[str, ...]:
        """The notes of a figure that stands under these texts and footnote marks."""
        words = chain.from_iterable(map(_qualifying, texts))
        footnotes = filter(None, map(self._footnotes.get, map(str.lower, marks))) if marks else ()
        return tuple(dict.fromkeys((*self._general, *words, *footnotes)))

    @cached_property
    def _footnotes(self) -> dict[str, str]:
        """The text of each mark: from the table's own last rows, or else the first after it."""
        found: dict[str, str] = {}
        for text in _short_texts(self._blocks):
            if note := _FOOTNOTE.fullmatch(text):
                found.setdefault((note[1] or note[2] or note[3]).lower(), note[4])
        return found


@lru_cache(maxsize=8192)
def _qualifying(text: str) -> tuple[str, ...]:
    text = text.lower()
    return tuple(word for word, pattern in _QUALIFYING.items() if pattern.search(text))


def _short_texts(blocks: Sequence[Block]) -> Iterator[str]:
    """Each paragraph, and each row that could be a mark and its text."""
    for block in blocks:
        yield block.text
        for row in block.rows:
            if 0 < len(row) <= 2 and len(row[-1].text) > 20:
                raised = f"({row[0].marks[0]}) " if row[0].marks else ""
                yield raised + " ".join(cell.text for cell in row if cell.text)
