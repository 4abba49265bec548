"""The tables that list a company's debts with their terms, and those that say when its debt falls due.

A filing has many tables that look like these: its investments by maturity, a joint venture's loans, the parent's own
debt. The company's are those that add up to the debt on its balance sheet.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from tieout.core.ledger import Fact, Table
from tieout.core.quantity import currency_of
from tieout.extracts.outline import is_in_notes, own_headings
from tieout.extracts.printing import Printing
from tieout.ledger.lines.debt import PARTS_OF_DEBT
from tieout.models.words import terms

MOST_TABLES, MOST_CANDIDATES = 3, 16
SLACK = Decimal("0.05")  # principal differs from the carrying amount by discounts, costs and leases
_DEBT = frozenset(terms("debt borrowings indebtedness notes bonds debentures"))
_DUE = frozenset(terms("ladder maturity due repayment payments amortization wall year"))
_TERMS = frozenset(terms("instruments tranches coupon rate amount balance terms"))
_OF_DEBT_ALONE = frozenset(terms("ladder principal maturity"))
_IDLE = frozenset(
    terms("table schedule profile structure timetable list all each every total outstanding future annual fiscal")
    + terms("calendar coming falling long term interest date principal payable")
)
_KNOWN = _DEBT | _DUE | _TERMS | _IDLE
_ABOUT_DEBT = re.compile(
    r"\b(?:debt(?! securit| invest)|borrowings?|indebtedness|debentures|(?:notes|loans|mortgages?) payable"
    r"|(?:senior|convertible|subordinated|secured|unsecured) notes|financing arrangements)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class DebtTables:
    indexes: Sequence[int]
    is_ladder: bool
    is_whole: bool = False  # they add up to the balance sheet's debt
    may_be_partial: bool = False  # they were asked for as all of its debt, and do not add up to that

    @property
    def title(self) -> str:
        return "Debt by when it falls due" if self.is_ladder else "Debt by instrument"


def asks_for_debts(words: str) -> bool:
    """Whether they ask for a table of debt, and not for the note on it."""
    said = set(terms(words))
    is_of_debt = said & _DEBT or (said & _OF_DEBT_ALONE and said <= _KNOWN)
    return bool(is_of_debt) and not said.isdisjoint({*_DUE, *_TERMS, *terms("table schedule")})


def names_a_list(words: str) -> bool:
    """Whether they name such a table and nothing else, so that no one figure or sentence could be meant."""
    said = set(terms(words))
    return asks_for_debts(words) and said <= _KNOWN and not said.isdisjoint(terms("ladder schedule table"))


def debt_tables(printing: Printing, words: str) -> DebtTables | None:
    """None, unless the words ask for such tables and the filing has them. Any other word must be printed in them."""
    if not asks_for_debts(words):
        return None
    said = set(terms(words))
    narrowing = said - _KNOWN
    is_ladder = bool(said & _DUE) and not said & _TERMS
    sizes = dict(_candidates(printing, is_ladder))
    fitting = [index for index in sizes if narrowing <= _terms_of(printing, index)]
    whole = _covering(printing, sizes)
    if chosen := [index for index in whole if index in fitting]:
        return DebtTables(chosen, is_ladder, is_whole=len(chosen) == len(whole))
    headed = [index for index in fitting if _ABOUT_DEBT.search(" ".join(own_headings(printing.blocks[index].section)))]
    noted = [index for index in headed if is_in_notes(printing.blocks[index].section)] or headed
    distinct = sorted({sizes[index]: index for index in reversed(noted)}.values())
    return DebtTables(distinct[:MOST_TABLES], is_ladder, may_be_partial=not narrowing) if distinct else None


def instalments(printing: Printing, index: int) -> dict[str, Fact]:
    """What a ladder has due in each period: its one line of figures, or its total. Empty where it has neither."""
    due = [fact for fact in _amounts(printing, index) if fact.form == "due"]
    is_down = len({fact.label for fact in due}) > len({fact.column for fact in due}) and _name_years(
        [f.label for f in due]
    )
    lines: dict[int, list[Fact]] = {}
    for fact in due:
        lines.setdefault(fact.position[is_down], []).append(fact)
    totals = [
        each for each in lines.values() if re.search(r"(?i)\btotal\b", each[0].column if is_down else each[0].label)
    ]
    chosen = [*lines.values()] if len(lines) == 1 else totals
    if len(chosen) != 1:
        return {}
    names = [fact.label if is_down else fact.column for fact in chosen[0]]
    shared = set.intersection(*(set(name.split()) for name in names))
    return {" ".join(w for w in name.split() if w not in shared): f for name, f in zip(names, chosen[0], strict=True)}


def _name_years(labels: Sequence[str]) -> bool:
    return any(re.search(r"\d{4}|year|month", label, re.IGNORECASE) for label in labels)


def _candidates(printing: Printing, is_ladder: bool) -> Iterator[tuple[int, Decimal]]:
    """Each with its largest amount, which is its total."""
    for index, table in printing.tables.items():
        amounts = _amounts(printing, index)
        if is_ladder:
            is_of_the_kind = any(fact.form == "due" for fact in amounts)
        else:
            is_of_the_kind = any(
                fact.instrument and (fact.instrument.coupon or fact.instrument.maturity) for fact in amounts
            )
        if is_of_the_kind and not (table.statement or table.parent_only) and _ABOUT_DEBT.search(_caption(table)):
            yield index, max(abs(fact.value) for fact in amounts)


def _caption(table: Table) -> str:
    return " ".join((*own_headings(table.section)[-2:], table.title, table.introduction))


def _terms_of(printing: Printing, index: int) -> set[str]:
    labels = (each for fact in printing.facts(index) for each in (*fact.path, fact.label))
    return set(terms(" ".join((_caption(printing.tables[index]), *labels))))


def _covering(printing: Printing, sizes: dict[int, Decimal]) -> Sequence[int]:
    """Those that come nearest to the balance sheet's debt. Of those as near, the fewest, and those in the notes."""
    end = printing.ledger.profile.period_end
    lines = {f.line: abs(f.value) for f in reversed(printing.ledger.facts) if f.line in PARTS_OF_DEBT and f.end == end}
    total = sum(lines.values(), Decimal(0))

    def gap(tables: Sequence[int]) -> Decimal:
        return abs(sum(sizes[index] for index in tables) - total) / total

    def rank(tables: Sequence[int]) -> tuple[int, ...]:
        outside = sum(not is_in_notes(printing.blocks[index].section) for index in tables)
        return int(gap(tables) * 40), len(tables), outside

    largest = sorted(sorted(sizes, key=lambda index: -sizes[index])[:MOST_CANDIDATES]) if total else []
    sets = (each for count in range(1, MOST_TABLES + 1) for each in combinations(largest, count))
    distinct = (each for each in sets if len({sizes[index] for index in each}) == len(each))
    return min((each for each in distinct if gap(each) <= SLACK), key=rank, default=())


def _amounts(printing: Printing, index: int) -> list[Fact]:
    """Those of its latest date."""
    money = [fact for fact in printing.facts(index) if fact.unit and fact.unit == currency_of(fact.unit)]
    latest = max((fact.end for fact in money if fact.end), default=None)
    return [fact for fact in money if fact.end in (latest, None)]
