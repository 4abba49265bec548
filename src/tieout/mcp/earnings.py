"""An earnings sheet in few tokens."""

from dataclasses import dataclass
from typing import Self

from tieout.core.earnings import EarningsSheet
from tieout.export.earnings_layout import places, sections, title_of


@dataclass(frozen=True)
class Earnings:
    """Each section is a line of headers and a line for each row, with "|" between cells. Pages are of `document`."""

    title: str
    document: str
    sections: dict[str, list[str]]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, sheet: EarningsSheet) -> Self:
        tables = {}
        for section in sections(sheet):
            rows = (
                (*(cell.text for cell in line.cells), places(line.citations, sheet.document)) for line in section.lines
            )
            tables[section.title] = ["|".join(row) for row in ((*section.headers, "Source"), *rows)]
        return cls(title_of(sheet), sheet.document, tables, sheet.notes)
