"""A table's cells in plain columns: no spacer columns, and no currency sign or bracket in a cell of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from tieout.core.extract import ExtractCell, ExtractRow
from tieout.core.ledger import Fact, node_id
from tieout.extracts.printing import Printing
from tieout.ledger.tables.columns import Column, overlap
from tieout.ledger.tables.lines import Entry, join_cells, read_lines
from tieout.ledger.tables.panels import Panel, read_panels

INDENT_STEP, DEEPEST = 3, 4  # points between two levels, and levels
LONGEST_HEADER = 200  # characters; a longer cell is prose
Entries = Sequence[Entry]


@dataclass(frozen=True, slots=True)
class _Figures:
    """What the ledger read in a table."""

    digest: str
    facts: dict[str, Fact]

    def cell(self, entries: Entries, span: int, is_header: bool) -> ExtractCell:
        """Entries share a cell only where no column parts them."""
        text, first = " ".join(map(_with_marks, entries)), entries[0]
        fact = self.facts.get(node_id("f", self.digest, first.cell.place))
        if entries[1:] or is_header or not first.number:
            return ExtractCell(text=text, span=span, id=fact.id if fact else None)
        if fact:
            return ExtractCell(text=text, number=first.number.digits, id=fact.id, value=fact.value, unit=fact.unit)
        # In brackets it may be a footnote's mark, and among words it may be a code.
        is_number = self.facts and first.number.digits > 0
        return ExtractCell(text=text, number=first.number.digits if is_number else None)


def rows_of(printing: Printing, index: int) -> tuple[ExtractRow, ...]:
    printed = enumerate(printing.blocks[index].rows)
    rows = {number: entries for number, row in printed if (entries := join_cells(row, printing.decimal_comma))}
    panels = (
        read_panels(read_lines(printing.blocks[index].rows, printing.decimal_comma)) if index in printing.tables else []
    )
    headers = _header_rows(panels, rows)
    for number in headers & rows.keys():
        _widen(rows[number], panels)
    columns = _columns(list(rows.values()))
    figures = _Figures(printing.ledger.digest, {fact.id: fact for fact in printing.facts(index)})
    labels = {n: row[0] for n, row in rows.items() if n not in headers and _home(row[0], columns) == 0}
    levels = _levels(labels) if figures.facts else {}
    return tuple(
        ExtractRow(
            cells=_cells(row, columns, figures, number in headers),
            page=row[0].cell.place.page or printing.blocks[index].place.page,
            header=number in headers,
            level=levels.get(number, 0),
            bold=row[0].cell.bold,
        )
        for number, row in rows.items()
    )


def _cells(row: Entries, columns: Sequence[Column], figures: _Figures, is_header: bool) -> tuple[ExtractCell, ...]:
    homes: dict[int, list[Entry]] = {}
    for entry in row:
        homes.setdefault(_home(entry, columns), []).append(entry)
    cells, free = [ExtractCell()] * len(columns), 0
    for home, entries in sorted(homes.items()):
        stop = min((other for other in homes if other > home), default=len(columns))
        spreads = is_header or not entries[0].number
        under = [n for n in range(free, stop) if n == home or (spreads and overlap(entries[0], columns[n]) > 0)]
        cells[under[0]], free = figures.cell(entries, len(under), is_header), under[-1] + 1
    return tuple(cells)


def _columns(rows: Sequence[Entries]) -> list[Column]:
    """The narrowest entries mark them out, so that a wide header cannot join two."""
    spans = {(entry.left, entry.right): entry for row in rows for entry in row}
    found: list[Column] = []
    for left, right in sorted(spans, key=lambda span: (span[1] - span[0], span)):
        if all(overlap(spans[left, right], column) <= 0 for column in found):
            found.append(Column(left, right))
    found.sort(key=lambda column: column.left)
    homes = {span: _home(entry, found) for span, entry in spans.items()}
    used: list[dict[int, Entry]] = [{} for _ in found]
    for number, row in enumerate(rows):
        for entry in row:
            used[homes[entry.left, entry.right]][number] = entry
    columns, before = found[:1], used[0] if used else {}
    for column, entries in zip(found[1:], used[1:], strict=True):
        if before.keys().isdisjoint(entries) and _are_one(columns[-1], column, [*before.values(), *entries.values()]):
            columns[-1], before = Column(columns[-1].left, column.right), before | entries
        else:
            columns, before = [*columns, column], entries
    return columns


def _are_one(left: Column, right: Column, entries: Entries) -> bool:
    """Of two that no row fills both of: labels that empty cells indent, or figures with and without a "$" cell."""
    figures = [entry for entry in entries if entry.number]
    return any(min(overlap(each, left), overlap(each, right)) > 0 for each in figures) or not (figures or left.left)


def _home(entry: Entry, columns: Sequence[Column]) -> int:
    """Of the columns that it covers alike, a figure stands in the last and words in the first."""
    return max(range(len(columns)), key=lambda n: (overlap(entry, columns[n]), n if entry.number else -n))


def _widen(header: Entries, panels: Sequence[Panel]) -> None:
    """A header that is centred over several columns covers them all, as the ledger has found."""
    columns = [column for panel in panels for column in panel.columns]
    for before, entry, after in zip([None, *header], header, [*header[1:], None], strict=False):
        under = [each for each in columns if any(above.cell.place == entry.cell.place for above in each.headers)]
        if len(under) > 1:
            entry.left = max(min(entry.left, *(each.left for each in under)), before.right if before else 0)
            right = max(entry.right, *(each.right for each in under))
            entry.right = min(right, after.left) if after else right


def _header_rows(panels: Sequence[Panel], rows: dict[int, list[Entry]]) -> set[int]:
    if not panels:
        first = next(iter(rows), 0)
        return {first} if len(rows) > 1 and all(entry.cell.bold for entry in rows[first]) else set()
    anchors = {entry.cell.place.anchor for panel in panels for row in panel.header for entry in row}
    headed = {number for number, row in rows.items() if any(entry.cell.place.anchor in anchors for entry in row)}
    headed |= {line.row for panel in panels for line in panel.corner}
    return {number for number in headed if all(len(entry.text) <= LONGEST_HEADER for entry in rows.get(number, ()))}


def _levels(labels: dict[int, Entry]) -> dict[int, int]:
    indents = {number: (entry.left, round(entry.cell.indent / INDENT_STEP)) for number, entry in labels.items()}
    steps = sorted(set(indents.values()))
    return {number: min(steps.index(indent), DEEPEST) for number, indent in indents.items()}


def _with_marks(entry: Entry) -> str:
    printed = entry.number.marks if entry.number and not entry.is_year else ()
    marks = "".join(f"({mark})" if mark.isalnum() else mark for mark in entry.marks if mark not in printed)
    text = entry.text.replace(" )", ")").replace("$ ", "$").replace(" %", "%") if entry.number else entry.text
    return f"{text} {marks}".rstrip()
