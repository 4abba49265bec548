"""A table's rows as candidates for standard lines: their figures, plain labels, headings and likely concepts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tieout.core.ledger import Fact, Statement, Table
from tieout.core.period import Period
from tieout.core.quantity import currency_of
from tieout.ledger.lines.catalog import LINES, LINES_OF_CONCEPT, Line
from tieout.ledger.lines.concepts import Caption, Chances, chances_of, is_tagged
from tieout.ledger.lines.labels import BY_CONCEPT, is_ruled_out, plain, ranks_of

LIKELY, POSSIBLE = 0.8, 0.25  # the chances at which the model proposes a row for a line, and doubts that another is it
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
    headings: tuple[str, ...]  # the last is its part of the statement, which may be empty
    facts: tuple[Fact, ...]
    ranks: dict[str, int]  # the lines that it could be; 0 is the best fit
    chances: Chances = field(default_factory=dict)  # in a statement, of each concept

    @property
    def part(self) -> str:
        return self.headings[-1]

    @property
    def values(self) -> dict[Period | int, Decimal]:
        """Its figures by period, or by column where they have none."""
        return {fact.period or fact.position[1]: fact.value for fact in self.facts}

    def figures(self, line: Line) -> list[Fact]:
        """Its facts that may be the line: a row may also hold percentages of sales."""
        return [fact for fact in self.facts if may_be(line, fact)]


def may_be(line: Line, fact: Fact) -> bool:
    """Whether it is a level in the line's kind of unit, for the whole company, on a basis that the line allows.

    An owner that is unknown may yet be shown to be the company, by a statement that prints or bears out the figure.
    """
    owners = {owner.kind for owner in fact.owner} - {"unknown", "instrument" if line.kind_of_debt else ""}
    is_level = fact.form == "level" or (fact.form == "share" and line.unit == "percent")  # as a rate of tax is
    return is_level and not owners and line.bases.issuperset(fact.basis) and _fits(line, fact.unit)


def _fits(line: Line, unit: str | None) -> bool:
    return line.unit != "percent" if unit is None else line.unit == _kind_of_unit(unit)


def _kind_of_unit(unit: str) -> str:
    if currency_of(unit):
        return "per_share" if unit.endswith("/share") else "money"
    return unit


def kind_of(table: Table) -> Statement | None:
    """The statement whose lines it has. Some companies print their income under the title of comprehensive income."""
    if table.parent_only or table.statement == "equity":
        return None
    return "income" if table.statement == "comprehensive_income" else table.statement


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
        ranks = _best_of(ranks_of(label, headings), _tag_ranks(group[0], headings))
        rows.append(Row(index, label, headings, tuple(group), _possible(ranks, group)))
    return rows


def with_concepts(rows: Sequence[Row], statement: Statement) -> list[Row]:
    """A statement's rows, with their likely concepts and the lines that those propose. A tag needs no guess."""
    chances = chances_of([caption_of(row, statement) for row in rows])
    rows = [replace(row, chances=own) for row, own in zip(rows, chances, strict=True)]
    candidates: dict[Line, list[tuple[float, Row]]] = defaultdict(list)
    for row in (row for row in rows if not is_tagged(row.facts[0])):
        for line, chance in _chances_of_lines(row.chances).items():
            if line.statement == statement and line.learnt and chance >= POSSIBLE and _is_open_to(line, row):
                candidates[line].append((chance, row))
    proposed: dict[Row, dict[str, int]] = defaultdict(dict)
    for line, found in candidates.items():
        # Beside its parts only a total is the line, and beside a row that may be another part, none is.
        totals = [each for each in found if each[1].label.startswith("total ")] or found
        if len(totals) == 1 and totals[0][0] >= LIKELY:
            proposed[totals[0][1]][line.name] = BY_CONCEPT
    return [replace(row, ranks=_best_of(row.ranks, proposed[row])) if row in proposed else row for row in rows]


def _chances_of_lines(chances: Chances) -> dict[Line, float]:
    sums: dict[Line, float] = defaultdict(float)
    for concept, chance in chances.items():
        for line in LINES_OF_CONCEPT.get(concept, ()):
            sums[line] += chance
    return sums


def _is_open_to(line: Line, row: Row) -> bool:
    """A row that the patterns give to another line stays with it, but they do not tell continuing operations apart."""
    is_taken = line.name not in row.ranks and any(LINES[name].statement == line.statement for name in row.ranks)
    is_free = not is_taken or line.name.endswith("_continuing")
    return is_free and not is_ruled_out(line, row.headings) and bool(row.figures(line))


def caption_of(row: Row, statement: Statement) -> Caption:
    fact = row.facts[0]
    label, headings = fact.label, tuple(each for each in fact.path if not _PART_HEADING.search(plain(each)))
    if plain(label) in ("", "total") and fact.path:
        label = f"Total {fact.path[-1]}"
    return Caption(statement, label, headings, row.part, _kind_of_unit(fact.unit or ""))


def _best_of(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return first | {name: min(rank, first.get(name, rank)) for name, rank in second.items()}


def _possible(ranks: dict[str, int], facts: Sequence[Fact]) -> dict[str, int]:
    return {name: rank for name, rank in ranks.items() if any(may_be(LINES[name], fact) for fact in facts)}


def _tag_ranks(fact: Fact, headings: tuple[str, ...]) -> dict[str, int]:
    concept = str(fact.concept).partition(":")[2]
    lines = LINES_OF_CONCEPT.get(concept, ()) if is_tagged(fact) and not fact.axes else ()
    return {line.name: BY_CONCEPT + line.concepts.index(concept) for line in lines if not is_ruled_out(line, headings)}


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
    for named, closing in reversed(list(zip(_named_parts(wordings, closings), closings, strict=True))):
        if closing and (classified or not LINES[closing].balance):
            below = _CLOSING_ROWS[closing]
        parts.append(named or below)
    return parts[::-1]


def _named_parts(wordings: Sequence[tuple[str, tuple[str, ...]]], closings: Sequence[str | None]) -> Iterator[str]:
    """A heading of current items ends at their total, though the layout may leave later rows under it."""
    ended = None
    for (_, headings), closing in zip(wordings, closings, strict=True):
        named = _PART_HEADING.search(" ".join(h for h in reversed(headings) if not h.startswith(("net ", "total "))))
        yield "" if not named else "noncurrent" if named[0] == ended else named[1]
        if closing in ("current_assets", "current_liabilities"):
            ended = "current asset" if closing == "current_assets" else "current liability"
