"""A table's rows as candidates for standard lines: their whole-company figures, plain labels and headings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.period import Period
from tieout.core.quantity import currency_of
from tieout.ledger.lines.catalog import LINES, Line
from tieout.ledger.lines.labels import plain, ranks_of

# What a column may say and still be the whole company's figure.
_WHOLE_COMPANY = re.compile(
    r"((total|consolidated|group|amount|actual|unaudited|audited|as|restated|revised|recast|adjusted note|reported|gaap"
    r"|ifrs|statutory|successor|predecessor|fiscal|year|quarter|ended|full|u s|note|worldwide|result|dollar) ?)*"
)
_RESTATED = re.compile(r"restated|revised|recast")
# Each part of a statement runs from the previous total to its own.
_CLOSING_ROWS = {
    "current_assets": "current",
    "total_assets": "noncurrent",
    "current_liabilities": "current",
    "liabilities_and_equity": "noncurrent",
    "operating_cash_flow": "operating",
    "investing_cash_flow": "investing",
    "financing_cash_flow": "financing",
}
_PART_HEADING = re.compile(r"\b(noncurrent|current|operating|investing|financing) (asset|liability|activity)")


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    index: int  # among the table's rows of figures
    label: str  # in plain words
    headings: tuple[str, ...]
    facts: tuple[Fact, ...]
    ranks: dict[str, int]  # the lines that it could be; 0 is the best fit

    @property
    def values(self) -> dict[Period | int, Decimal]:
        """Its figures by period, or by column where they have none."""
        return {fact.period or fact.position[1]: fact.value for fact in self.facts}

    def figures(self, line: Line) -> list[Fact]:
        """Its facts in the line's kind of unit: a row may also hold percentages of sales."""
        return [fact for fact in self.facts if fits_unit(line, fact.unit)]


def fits_unit(line: Line, unit: str | None) -> bool:
    if unit is None:
        return line.unit != "percent"
    if currency_of(unit):
        return line.unit == ("per_share" if unit.endswith("/share") else "money")
    return line.unit == unit


def rows_of(facts: Sequence[Fact]) -> list[Row]:
    """The rows of one table, in order."""
    by_row = defaultdict(list)
    for fact in _whole_company(facts):
        by_row[fact.position[0]].append(fact)
    groups = list(by_row.values())
    wordings = [_wording(group[0]) for group in groups]
    rows = []
    for index, (group, (label, headings), part) in enumerate(zip(groups, wordings, _parts(wordings), strict=True)):
        headings = (*(heading for heading in headings if not _PART_HEADING.search(heading)), part)
        ranks = _concept_ranks(group[0]) | ranks_of(label, headings)
        ranks = {name: rank for name, rank in ranks.items() if any(fits_unit(LINES[name], f.unit) for f in group)}
        rows.append(Row(index, label, headings, tuple(group), ranks))
    return rows


def _whole_company(facts: Sequence[Fact]) -> list[Fact]:
    qualifiers = {fact.qualifier: plain(fact.qualifier) for fact in facts}
    restated = any(map(_RESTATED.search, qualifiers.values()))
    kept = {
        printed
        for printed, words in qualifiers.items()
        if _WHOLE_COMPANY.fullmatch(words) and "%" not in printed and not (restated and "reported" in words)
    }
    return [fact for fact in facts if fact.qualifier in kept]


def _wording(fact: Fact) -> tuple[str, tuple[str, ...]]:
    """A bare total takes the name of the block that it closes."""
    label, headings = plain(fact.label), tuple(map(plain, fact.path))
    if label in ("", "total") and headings and "per share" not in headings[-1]:
        return f"total {headings[-1].removeprefix('total ')}", headings[:-1]
    return label, headings


def _parts(wordings: Sequence[tuple[str, tuple[str, ...]]]) -> list[str]:
    """The part of the statement that each row is in, by its headings or else by the next total below it."""
    closings = [next((n for n in ranks_of(*wording) if n in _CLOSING_ROWS), None) for wording in wordings]
    classified = "current_assets" in closings or "current_liabilities" in closings
    parts, below = [], ""
    for (_, headings), closing in zip(reversed(wordings), reversed(closings), strict=True):
        if closing and (classified or not LINES[closing].balance):
            below = _CLOSING_ROWS[closing]
        named = _PART_HEADING.search(" ".join(h for h in reversed(headings) if not h.startswith(("net ", "total "))))
        parts.append(named[1] if named else below)
    return parts[::-1]


def _concept_ranks(fact: Fact) -> dict[str, int]:
    """A tag names a row whose label is unknown, and ranks below every label."""
    if not fact.concept or fact.members:
        return {}
    concept = fact.concept.rpartition(":")[2]
    return {
        name: len(line.labels) + line.concepts.index(concept)
        for name, line in LINES.items()
        if concept in line.concepts
    }
