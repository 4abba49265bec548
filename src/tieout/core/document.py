"""What a reader finds in a file: its shape, with no opinion on what the numbers mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from tieout.core.correction import Correction
from tieout.core.period import Period

Box = tuple[float, float, float, float]  # left, top, right, bottom, in points from the page's top left corner
Axes = tuple[tuple[str, str], ...]  # XBRL's (axis, member) pairs
Shifts = tuple[tuple[int, int], ...]  # from each offset in a text on, what to add to an offset for a fact's id


@dataclass(frozen=True, slots=True)
class Place:
    """Where something is printed."""

    # Letters and digits that only the file decides, so that ids survive a rebuild by a newer reader: `e812` is the
    # 812th HTML element, `p31x412y220` a point on a PDF page. No two cells of a file share one, nor two blocks.
    anchor: str
    page: int | None = None
    box: Box | None = None
    shifts: Shifts = ()  # where the first release read more or fewer characters, such as hidden ones

    def first_offset(self, offset: int) -> int:
        return offset + next((shift for start, shift in reversed(self.shifts) if start <= offset), 0)


@dataclass(frozen=True, slots=True)
class Tag:
    """An inline XBRL number."""

    concept: str  # such as `us-gaap:Revenues`
    value: Decimal  # in base units, with the tag's sign, which need not be the printed one
    unit: str | None  # as in Quantity; a pure number with scale -2 is `percent`, and then 46.2% is 46.2
    period: Period
    members: Axes = ()  # none means the whole company
    offset: int = 0  # where its digits start in the text of its cell or block


@lru_cache(maxsize=1024)
def member_words(member: str) -> str:
    """`acme:NorthAmericaMember` is "North America"."""
    name = member.rpartition(":")[2].removesuffix("Member")
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", name)


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell that holds text. It covers the grid's columns from `left` up to, but not including, `right`."""

    text: str  # as printed, on one line, without its raised footnote marks
    left: int
    right: int
    place: Place
    indent: float = 0  # in points; only comparable within a table
    bold: bool = False
    marks: tuple[str, ...] = ()  # raised footnote marks without their brackets, such as "1" or "a"
    tags: tuple[Tag, ...] = ()


Row = tuple[Cell, ...]  # left to right, without empty cells; a cell that spans rows is in its first row only


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, table or figure. A figure's text is its caption, then a line for each text inside it."""

    kind: Literal["heading", "paragraph", "table", "figure"]
    text: str  # empty for a table; a footnote's own mark leads its text, as in "(1) Includes ..."
    place: Place
    section: tuple[str, ...] = ()  # the headings above it, outermost first; a heading is the last of its own
    rows: tuple[Row, ...] = ()  # a blank row between printed ones is kept, as an empty tuple
    marks: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """A file's blocks in reading order, without running headers and footers. Their sections form the tree."""

    blocks: tuple[Block, ...]
    # What the file declares about itself, under XBRL's `dei` names without the prefix; dates are ISO.
    cover: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()  # whatever could not be read, a sentence each
    correction: Correction = field(default_factory=Correction)  # what is said of it, which outranks the cover
    decimal_comma: bool = False  # its format shows that 1.234 is over a thousand, where its numbers do not
