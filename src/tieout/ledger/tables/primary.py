"""Which of a document's tables are its primary statements, and whose they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tieout.core.document import Block
from tieout.core.ledger import Statement, Table
from tieout.ledger.company_keys import core
from tieout.ledger.profile.naming import as_written

Labels = Mapping[str, Sequence[str]]  # those of each table's rows, by its id
_NEARBY = 14  # blocks from one page of a statement to the next
_BESIDE = 3  # tables from one statement to another
FEWEST_ROWS = 8  # of a statement that has no title
_RESULT = r"(?:consolidated )?(?:net )?\(?(?:income|earnings|loss|profit)\b(?!.*(?:before|tax|from (?:inv|eq)))"
# A statement has a row for each of its patterns.
_SHAPES: dict[Statement, Sequence[str]] = {
    "balance_sheet": ("^total assets", "^total (?:liabilities.{1,90}(?:equity|deficit)|equity and liabilities)"),
    "cash_flow": ("operating activities", "financing activities", "depreciation|amortization|accrued|payable"),
    "income": (f"^{_RESULT}", r"\b(?:basic|diluted)\b", r"(?:expense|cost)s?\b"),
}
_NO_STATEMENT = re.compile(
    r"adjusted|non-?gaap|pro forma|ebitda|\bratio\b|average (?:assets|equity|balance)"
    r"|earning assets|net interest (?:margin|(?:rate )?spread)",  # a bank's average balances
    re.IGNORECASE,
)


def settle_statements(tables: Sequence[Table], labels: Labels, *, by_rows: bool) -> list[Table]:
    """With `statement` on the primary statements alone. With `by_rows`, one with no title is known by its rows."""
    settled = _primary(tables, labels)
    for statement in _SHAPES if by_rows else ():
        if not _has(settled, statement) and (found := _shaped_as(statement, settled, labels)):
            settled[settled.index(found)] = replace(found, statement=statement)
    return settled


def with_entities(
    tables: Sequence[Table], names: Mapping[str, str], company: str | None, blocks: Sequence[Block]
) -> list[Table]:
    """Where statements stand under several companies' `names`, all but the filer's are its subsidiaries'."""
    named = [core(names[table.id]) for table in tables if table.statement and names.get(table.id)]
    own = core(company or "") if core(company or "") in named else next(iter(named), [])
    others = {t.id: name for t in tables if t.statement and (name := names.get(t.id)) and core(name) != own}
    written = {name: as_written(name, "\n".join(block.text for block in blocks)) for name in set(others.values())}
    return [replace(table, entity=written[others[table.id]]) if table.id in others else table for table in tables]


def _primary(tables: Sequence[Table], labels: Labels) -> list[Table]:
    """Of the tables under a statement's title, the fullest run is the statement; the rest summarise it."""
    runs: dict[tuple[Statement, str], list[list[Table]]] = {}
    for table in tables:
        if table.statement:
            kin = runs.setdefault((table.statement, table.entity), [])
            if kin and table.block - kin[-1][-1].block <= _NEARBY:
                kin[-1].append(table)
            else:
                kin.append([table])
    primary = set()
    for kin in runs.values():
        sizes = [max(len(labels.get(table.id, ())) for table in run) for run in kin]
        weights = [size * (1 + ("consolidated" in run[0].title.lower())) for run, size in zip(kin, sizes, strict=True)]
        best = next(run for run, weight in zip(kin, weights, strict=True) if weight >= 0.8 * max(weights))
        primary |= {table.id for table in best}
    return [table if table.id in primary else replace(table, statement=None) for table in tables]


def _has(tables: Sequence[Table], statement: Statement) -> bool:
    return any(table.statement == statement and not table.entity for table in tables)


def _shaped_as(statement: Statement, tables: Sequence[Table], labels: Labels) -> Table | None:
    """The fullest table with the statement's rows. A summary of results has them too, but stands apart."""
    places = [place for place, table in enumerate(tables) if table.statement]
    fitting = []
    for place, table in enumerate(tables):
        rows = labels.get(table.id, ())
        text = "\n".join(rows)
        if table.entity or len(rows) < FEWEST_ROWS:
            continue
        if table.statement == "comprehensive_income" and statement == "income":
            if not re.match(_RESULT, rows[0], re.IGNORECASE):  # it does not start from another statement's result
                return table
        elif not table.statement and all(_rows_of(statement, text)):
            is_beside = statement != "income" or any(abs(place - other) <= _BESIDE for other in places)
            is_mixed = statement == "income" and any(_rows_of("balance_sheet", text))
            fitting += [table] * (is_beside and not is_mixed and not _NO_STATEMENT.search(f"{table.title}\n{text}"))
    longest = max((len(labels[table.id]) for table in fitting), default=0)
    return next((table for table in fitting if len(labels[table.id]) >= 0.8 * longest), None)


def _rows_of(statement: Statement, labels: str) -> Iterator[bool]:
    return (bool(re.search(pattern, labels, re.IGNORECASE | re.MULTILINE)) for pattern in _SHAPES[statement])
