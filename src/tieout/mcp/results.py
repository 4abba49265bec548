"""What the tools return, besides the library's own answers and verdicts. A long list comes a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import Self, TypeVar

from tieout.core.errors import InputError
from tieout.core.extract import Extract
from tieout.core.fact import Fact
from tieout.core.hit import Hit
from tieout.core.ledger import Added, Entry
from tieout.extracts.text import compact, with_pages

_Item = TypeVar("_Item")

PAGE = 50
LONGEST_TEXT = 24_000  # characters of an extract at a time, though a table is never cut


@dataclass(frozen=True)
class Document:
    """`name` is what the other tools take."""

    name: str
    company: str | None
    ticker: str | None
    form: str | None
    period_end: date | None
    facts: int
    notices: tuple[str, ...]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        about = entry.profile
        return cls(entry.name, about.company, about.ticker, about.form, about.period_end, entry.facts, entry.notices)


@dataclass(frozen=True)
class Documents:
    documents: list[Document]
    total: int
    next_offset: int | None


@dataclass(frozen=True)
class Fetched:
    added: list[Document]
    unchanged: list[Document]
    errors: list[str]

    @classmethod
    def of(cls, outcomes: Sequence[Added]) -> Self:
        def having(status: str) -> list[Document]:
            return [Document.of(each.entry) for each in outcomes if each.entry and each.status == status]

        return cls(having("added"), having("unchanged"), [each.error for each in outcomes if each.error])


@dataclass(frozen=True)
class Hits:
    hits: list[Hit]


@dataclass(frozen=True)
class Figure:
    """`text` is as printed. `value` is in base units, with the printed sign. `start` is null for a balance."""

    id: str
    row: str
    column: str
    section: str
    page: int | None
    text: str
    value: Decimal
    unit: str | None
    start: date | None
    end: date | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, fact: Fact) -> Self:
        place = " > ".join((*fact.path, fact.label)), fact.column, " > ".join(fact.section[-2:]), fact.page
        return cls(fact.id, *place, fact.text, fact.value, fact.unit, fact.start, fact.end, fact.notes)


@dataclass(frozen=True)
class Facts:
    facts: list[Figure]
    total: int
    next_offset: int | None


@dataclass(frozen=True)
class Shown:
    """A table has a line for each row, with "|" between its cells. Lines in square brackets are tieout's own."""

    text: str
    next_offset: int | None

    @classmethod
    def of(cls, extract: Extract, offset: int) -> Self:
        if offset and not extract.blocks[offset:]:
            raise InputError(f"{extract.title} ends before offset {offset}: give the `next_offset` of the last reply.")
        lengths = accumulate(len(compact(block)) for block in extract.blocks[offset:])
        end = offset + max(1, sum(length <= LONGEST_TEXT for length in lengths))
        blocks = extract.blocks[offset:end]
        opening = (f"[page {block.page}]" for block in blocks[:1] if block.page)
        asides = (*extract.notes, *(f"{'Also fits: ' * bool(blocks)}{each}" for each in extract.others))
        lines = *opening, *with_pages(blocks, compact, "[page {}]"), *(f"[{each}]" for each in asides if not offset)
        return cls("\n".join(lines), end if extract.blocks[end:] else None)


def page_of(items: Sequence[_Item], offset: int, size: int = PAGE) -> tuple[list[_Item], int, int | None]:
    """The page, how many there are in all, and where the next page starts."""
    return list(items[offset : offset + size]), len(items), offset + size if offset + size < len(items) else None
