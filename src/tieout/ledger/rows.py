"""The rows of a ledger's tables, as they are searched and shown."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.core.ledger import Fact, Ledger

Row = Sequence[Fact]
MOST_COLUMNS = 8  # that are shown


def rows_of(ledger: Ledger) -> list[Row]:
    rows: dict[tuple[str, int], list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        if fact.origin == "table":
            rows[fact.source, fact.position[0]].append(fact)
    return list(rows.values())


def row_words(row: Row) -> str:
    return " ".join((*row[0].path, row[0].label))


def row_text(cells: Row) -> str:
    shown = sorted(cells[:MOST_COLUMNS], key=lambda cell: cell.position)
    figures = "; ".join(f"{cell.column}: {cell.text}" if cell.column else cell.text for cell in shown)
    return f"{' › '.join((*cells[0].path[-1:], cells[0].label))} — {figures}"
