"""A page, a section or a table of a document, as it is printed."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Literal

from tieout.core.answer import Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractCell:
    """A cell. Where it is a fact, `id`, `value` and `unit` are the fact's."""

    text: str = ""  # as printed, with its currency sign, its brackets and its footnote marks
    span: int = 1  # how many columns it covers; the others that it covers are there too, and empty
    number: Decimal | None = None  # the printed digits with their sign, in the table's own scale; a dash is zero
    id: str | None = None
    value: Decimal | None = None  # in base units
    unit: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractRow:
    """It has one cell for each column of its table."""

    cells: tuple[ExtractCell, ...]
    page: int | None
    header: bool = False
    level: int = 0  # how far its label is indented
    bold: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractBlock:
    """A heading, a paragraph, a table or the text of a figure. It has a citation for each sentence or row."""

    id: str
    kind: Literal["heading", "paragraph", "table", "figure"]
    page: int | None
    text: str = ""  # of a table, only a scale that its figures have and that is not printed with it
    level: int = 0  # of a heading: how many stand above it
    rows: tuple[ExtractRow, ...] = ()
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Pointer:
    """A section or a table that can be shown by its id."""

    id: str
    title: str
    page: int | None

    def __str__(self) -> str:
        return f"{self.title} ({f'page {self.page}, ' if self.page else ''}id {self.id})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Extract:
    """A part of a document. Its contents have no `blocks`, and list its sections in `others`."""

    document: str
    company: str | None
    title: str
    pages: tuple[int, ...]
    blocks: tuple[ExtractBlock, ...]
    others: tuple[Pointer, ...] = ()  # whatever else fits the words that it was asked for by
    notes: tuple[str, ...] = ()  # tieout's own cautions

    @property
    def place(self) -> str:
        """Such as "acme-10-k, pages 61-63, 90"."""
        runs = ([page for _, page in run] for _, run in groupby(enumerate(self.pages), lambda each: each[1] - each[0]))
        listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        return f"{self.document}, page{'s' * (len(self.pages) > 1)} {listed}" if listed else self.document
