"""The SEC's renderings of a filing's tags: its R pages, and Financial_Report.xlsx.

A table's corner holds its title, units and scales. The whole company's rows come first. Those of each segment, product
or other part follow under its name, which is the only kind of heading that is not bold.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.document import Block, Document, Place, Row
from tieout.read.html.xbrl import cover_value
from tieout.read.xbrl.concepts import without_counts
from tieout.read.xbrl.grids import INDENT_POINTS

_UNIT = r"[A-Z]{3} \(\S{1,4}\)|\S{1,4} / shares|shares"
_SCALE = r"(?:shares|\S{1,4} / shares|\S{1,4}) in (?:Units|Thousands|Millions|Billions)"
_CORNER = re.compile(
    rf"(?P<title>.+?)(?: - (?P<unit>{_UNIT}))?(?: (?P<scales>{_SCALE}(?:, {_SCALE})*))?(?:\s?\[\d\])?", re.S
)
_DATE = re.compile(r"[A-Z][a-z]{2}\.? \d\d, \d{4}\b")
_COVER = {
    "Document Type": "DocumentType",
    "Document Period End Date": "DocumentPeriodEndDate",
    "Document Fiscal Year Focus": "DocumentFiscalYearFocus",
    "Document Fiscal Period Focus": "DocumentFiscalPeriodFocus",
    "Current Fiscal Year End Date": "CurrentFiscalYearEndDate",
    "Entity Registrant Name": "EntityRegistrantName",
    "Entity Central Index Key": "EntityCentralIndexKey",
    "Trading Symbol": "TradingSymbol",
}
LONGEST_CORNER = 400


def as_filed(document: Document) -> Document:
    """A rendering with its tables set out as a filing sets them. Any other document stays as it is."""
    corners = [_corner(block) for block in document.blocks]
    if document.cover or not any(corner and corner["unit"] for corner in corners):
        return document
    blocks: list[Block] = []
    for block, corner in zip(document.blocks, corners, strict=True):
        if corner and blocks and blocks[-1].kind == "heading" and blocks[-1].place.page == block.place.page:
            blocks.pop()  # the sheet's name, which is the title cut short
        blocks += _tables(block, corner) if corner else [block]
    return replace(document, blocks=tuple(blocks), cover=dict(reversed(list(_declared(document.blocks)))))


def _corner(block: Block) -> re.Match[str] | None:
    is_dated = any(_DATE.match(cell.text) for row in block.rows[:2] for cell in row)
    if not is_dated or not block.rows[0] or (first := block.rows[0][0]).left or not first.bold:
        return None
    return _CORNER.fullmatch(first.text) if len(first.text) < LONGEST_CORNER else None


def _tables(block: Block, corner: re.Match[str]) -> Iterator[Block]:
    first, *spans = block.rows[0]
    depth = 2 if len(block.rows) > 1 and block.rows[1] and block.rows[1][0].left else 1
    header = [tuple(spans), *block.rows[1:depth]]
    body = [(replace(row[0], text=without_counts(row[0].text)), *row[1:]) for row in block.rows[depth:] if row]
    cut = _first_part(body)
    whole = [row for row in body[:cut] if not _is_scaffolding(row)]
    parts = [row if len(row) == 1 else _indented(row) for row in body[cut:] if len(row) > 1 or not row[0].bold]

    def table(section: tuple[str, ...], above: Place, place: Place, rows: Sequence[Row]) -> Iterator[Block]:
        yield Block("heading", section[-1], above, section)
        yield Block("paragraph", _caption(corner), _suffixed(above, "t"), section)
        yield Block("table", "", place, section, tuple(rows))

    yield from table((corner["title"],), first.place, block.place, [*header, *(whole or parts)])
    if whole and parts:
        again = [tuple(replace(cell, place=_suffixed(cell.place, "b")) for cell in row) for row in header]
        place = parts[0][0].place
        yield from table((corner["title"], "Breakdown"), place, _suffixed(place, "g"), [*again, *parts])


def _first_part(rows: Sequence[Row]) -> int:
    """A row whose figures are all nil looks like a part's name, but no earlier row comes again after it."""
    seen: set[str] = set()
    for index, row in enumerate(rows):
        is_name = len(row) == 1 and not row[0].bold and not row[0].left
        if is_name and any(each[0].text in seen or _is_scaffolding(each) for each in rows[index + 1 : index + 3]):
            return index
        seen.add(row[0].text)
    return len(rows)


def _is_scaffolding(row: Row) -> bool:
    """Such as "Statement [Line Items]"."""
    return len(row) == 1 and row[0].bold and row[0].text.endswith("]")


def _indented(row: Row) -> Row:
    return replace(row[0], indent=row[0].indent + INDENT_POINTS), *row[1:]


def _suffixed(place: Place, suffix: str) -> Place:
    return replace(place, anchor=f"{place.anchor}{suffix}")


def _caption(corner: re.Match[str]) -> str:
    """What has no scale in the corner is in full."""
    pairs = [clause.split(" in ") for clause in (corner["scales"] or "").split(", ") if clause]
    scales = {"shares" if what == "shares" else "money": scale.lower() for what, scale in pairs if "/" not in what}
    money, shares = (scales.get(kind, "units") for kind in ("money", "shares"))
    currency = corner["unit"][:3] if (corner["unit"] or "").endswith(")") else ""
    said = f"Actual amounts {currency}".strip() if money == "units" else f"{currency or 'Amounts'} in {money}"
    if shares != "units":
        return f"({said}; shares in {shares})"
    return f"({said})" if money == "units" else f"({said}, except shares)"


def _declared(blocks: Sequence[Block]) -> Iterator[tuple[str, str]]:
    for row in (row for block in blocks[:3] for row in block.rows if len(row) > 1):
        if (name := _COVER.get(row[0].text)) and (value := cover_value(name, row[1].text)):
            yield name, value
