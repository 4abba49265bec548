"""Figures that take in the minorities' share, where the filing also prints them without it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tieout.ledger.bases.grid import Amount, Grid, Strip, amount_of, is_telling

_MEASURE = re.compile(r"income|earnings|loss|profit|result|equity|deficit|net assets|capital|^total$|^balance", re.I)
_OWNERS = re.compile(r"attribut|applicable|available|owners|holders|parent", re.IGNORECASE)
_EQUITY = re.compile(r"equity|deficit|net assets|capital", re.IGNORECASE)
_ANOTHER_MEASURE = re.compile(
    r"\btax(?:es|ation)?\b(?<!after tax)(?<!of tax)|liabilities|gross|operating"
    r"|attributable to (?!.*(?:controlling|minorit))",
    re.IGNORECASE,
)


def mark_minorities(grids: Sequence[Grid]) -> set[str]:
    """Marks the rows that foot with the minorities' rows. Returns the ids of the cells that repeat their amounts."""
    amounts: set[Amount] = set()
    for grid in grids:
        for whole, own in _pairs(list(grid.rows.values())):
            whole.senses.add("with_minorities")
            differing = (f for at, f in whole.cells.items() if at in own.cells and f.value != own.cells[at].value)
            amounts.update(amount_of(fact) for fact in differing if is_telling(fact))
    repeats: set[str] = set()
    for grid in grids if amounts else ():
        for row in grid.rows.values():
            if "minority" in row.senses or not _may_be_whole(row):
                continue
            alike = {fact.qualifier for fact in row.cells.values() if amount_of(fact) in amounts}
            repeats.update(fact.id for fact in row.cells.values() if fact.qualifier in alike)
    return repeats


def _pairs(rows: Sequence[Strip]) -> Iterator[tuple[Strip, Strip]]:
    """Each row with minorities, and the same without them."""
    for is_minority, run in groupby(range(len(rows)), lambda index: _is_minority(rows[index])):
        indexes = list(run)
        if not is_minority or not indexes[0]:
            continue
        shares, before = [rows[index] for index in indexes], rows[indexes[0] - 1]
        after, earlier = rows[indexes[-1] + 1 :][:1], rows[max(0, indexes[0] - 2) : indexes[0] - 1]
        for other in (*after, *earlier):
            # Equity is built up to its total, and income is taken down to the owners' part.
            is_equity = _EQUITY.search(other.text) and _may_be_whole(other)
            is_built_up = other not in after or is_equity or _is_owners(before) > _is_owners(other)
            whole, own = (other, before) if is_built_up else (before, other)
            if _may_be_whole(whole) and _splits(whole, own, shares):
                yield whole, own


def _may_be_whole(row: Strip) -> bool:
    return bool(_MEASURE.search(row.text)) and not _ANOTHER_MEASURE.search(row.text)


def _is_minority(row: Strip) -> bool:
    return "minority" in row.senses and "with_minorities" not in row.senses


def _is_owners(row: Strip) -> bool:
    return bool(_OWNERS.search(" ".join((*row.first.path[-1:], row.text))))


def _splits(whole: Strip, own: Strip, shares: Sequence[Strip]) -> bool:
    """The minorities' share may be printed as a deduction, so either sign will do."""
    results = []
    for place, total in whole.cells.items():
        share = sum(row.cells[place].value for row in shares if place in row.cells)
        if share and place in own.cells and total.unit != "percent":
            rest = own.cells[place].value
            results.append(min(abs(rest + sign * share - total.value) for sign in (1, -1)) <= total.last_digit)
    return 2 * sum(results) > len(results)
