"""The rows of a balance sheet that make up its debt. Each gets a line of its own, and total debt is their sum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.quantity import currency_of
from tieout.ledger.lines.catalog import LINES
from tieout.ledger.lines.choose import Chosen, best_row
from tieout.ledger.lines.concepts import NO_CONCEPT
from tieout.ledger.lines.labels import BY_CONCEPT, plain
from tieout.ledger.lines.rows import LIKELY, POSSIBLE, Row

BY_TERM = ("short_term_debt", "current_long_term_debt", "long_term_debt")
PARTS_OF_DEBT = (*BY_TERM, *(name for name, line in LINES.items() if line.kind_of_debt))
DISPUTED = ("related_party_debt", "other_debt")  # what a company may leave out of its own total
_CONCEPT = re.compile(
    r"(?!.*(Securities|Receivable|Discount|Premium|Costs|Equity|Interest|Asset))"
    r".*(Debt|Borrowings|(Notes|Loans)Payable|Senior\w*Notes|TermNotes|Lines?OfCredit|CommercialPaper|Debenture"
    r"|AdvancesFromFederalHome|FederalHomeLoanBankAdvances|LoansFromBank|TermLoans)"
)
_SURE_WORDS = re.compile(
    r"\b(debt(?! security| issu| discount)|borrowing|indebtedness|debenture|(note|loan|bond|mortgage)( payable| from)"
    r"|(promissory|convertible|senior) (note|loan)|term loan|commercial paper|line credit|credit facility"
    r"|secured financing|(subordinated|senior) debt|debt security (in issue|issued))\b"
)
_WORDS = re.compile(r"\b(debt|borrowing|bond|note|loan|mortgage|revolv\w+|overdraft)\b")
_COST_OF_DEBT = re.compile(r"(accrued |unamortized )?(interest(?! bearing)|discount|allowance)\b")
_MIXED_IN = re.compile(r"\b(account payable|other (current )?liability|accrued (expense|liability))\b")
_CURRENT_PART = re.compile(r"\bcurrent (portion|maturity|installment)|long term")
_ASSETS = re.compile(r"(?!total |.*liability).*(asset|investment)")
_LONGEST_SUM = 8  # rows


@dataclass(frozen=True, slots=True)
class Debt:
    """What a balance sheet prints of debt. It is false where it prints none."""

    rows: tuple[Row, ...] = ()  # those that are debt, without the ones that a subtotal stands for
    doubtful: tuple[Row, ...] = ()  # those that may be, in whole or in part

    def __bool__(self) -> bool:
        return bool(self.rows or self.doubtful)

    @property
    def has_current(self) -> bool:
        return any(row.part == "current" for row in self.rows)

    def placed(self) -> Chosen:
        """A line for every row. There are none at all if a row is in doubt, or if no line is left for it."""
        chosen = {name: row for name in BY_TERM if (row := self._named(name))}
        for row in reversed([row for row in self.rows if row not in chosen.values()]):
            if name := next((name for name in self._lines_for(row) if name not in chosen), None):
                chosen[name] = row
        is_whole = len(set(chosen.values())) == len(chosen) == len(self.rows) and not self.doubtful
        return chosen if is_whole and all(row.figures(LINES[name]) for name, row in chosen.items()) else {}

    def adds_up_to(self, total: Sequence[Fact], left_out: Row | None = None) -> bool:
        """Whether a total that is printed elsewhere is that of the rows, with or without those in doubt."""
        rows = [row for row in self.rows if row is not left_out]
        return any(_is_sum(total, each) for each in (rows, [*rows, *self.doubtful]))

    def _named(self, name: str) -> Row | None:
        """Beside other debt of its term, a row must say in its own words that it is the line."""
        row = best_row(self.rows, name)
        if row is None or row.part == ("current" if name == "long_term_debt" else "noncurrent"):
            return None
        if name == "current_long_term_debt" and self._named("short_term_debt") is row:
            return None
        return row if self._is_alone(row) or _is_spelled_out(row, name) else None

    def _is_alone(self, row: Row) -> bool:
        """Whether it is all the debt of its part of a classified balance sheet, but for rows that name another term."""
        others = (other for other in self.rows if other is not row and other.part == row.part)
        return bool(row.part) and all(any(_is_spelled_out(other, name) for name in BY_TERM) for other in others)

    def _lines_for(self, row: Row) -> Iterator[str]:
        if self._is_alone(row) and row.part == "current":
            yield "current_long_term_debt" if _CURRENT_PART.search(row.label) else "short_term_debt"
        elif self._is_alone(row):
            yield "long_term_debt"
        printed = row.facts[0].label.lower()
        yield from (name for name in PARTS_OF_DEBT[len(BY_TERM) :] if re.search(LINES[name].kind_of_debt, printed))


def _is_spelled_out(row: Row, name: str) -> bool:
    return row.ranks.get(name, BY_CONCEPT) < BY_CONCEPT and bool(re.search("term|current|one year", row.label))


def debt_of(rows: Sequence[Row]) -> Debt:
    """A subtotal replaces its rows. Rows of both signs mean that one is a deduction, which puts all in doubt."""
    sure: list[Row] = []
    doubtful: list[Row] = []
    for row in _liabilities(rows):
        verdict = _is_debt(row)
        if verdict is False or ("total_debt" in row.ranks and sure):
            continue
        parts = next((run for run in _runs_above(row, rows) if _is_sum(row.facts, run)), ())
        sure, doubtful = ([each for each in found if each not in parts] for found in (sure, doubtful))
        (sure if verdict else doubtful).append(row)
    signs = {fact.value > 0 for row in sure for fact in row.facts if fact.value}
    doubtful = [row for row in doubtful if any(row.values.values())]
    return Debt(tuple(sure), tuple(doubtful)) if len(signs) < 2 else Debt((), (*sure, *doubtful))


def _liabilities(rows: Sequence[Row]) -> Iterator[Row]:
    """Those between the assets' total and the liabilities' own. A balance sheet may lack either, or put assets last."""

    def place(*names: str) -> int | None:
        return next((row.index for name in names for row in rows if name in row.ranks), None)

    assets, end = place("total_assets", "current_assets"), place("liabilities_and_equity", "total_liabilities")
    start = assets + 1 if assets is not None and (end is None or assets < end) else 0
    for row in rows[start:end]:
        first, is_another_line = row.facts[0], bool(row.ranks.keys() - {*BY_TERM, "total_debt", "payables"})
        is_money = first.unit is None or first.unit == currency_of(first.unit)
        is_past_assets = start > 0 and "total_assets" in rows[start - 1].ranks
        is_an_asset = not is_past_assets and _ASSETS.fullmatch(plain("".join(first.path[-1:])))
        if is_money and not is_another_line and not is_an_asset:
            yield row


def _is_debt(row: Row) -> bool | None:
    """None where it may be, or where it holds other liabilities too."""
    chance = sum(chance for concept, chance in row.chances.items() if _CONCEPT.match(concept))
    is_worded = bool(_WORDS.search(row.label) or _SURE_WORDS.search(row.label))
    if _COST_OF_DEBT.match(row.label) or ("lease" in row.label and not is_worded):
        return False
    if is_worded and _MIXED_IN.search(row.label):
        return None
    if _SURE_WORDS.search(row.label) or row.ranks.keys() & BY_TERM or chance >= (POSSIBLE if is_worded else LIKELY):
        return True
    is_something_else = sum(row.chances.values()) - row.chances.get(NO_CONCEPT, 0) - chance >= LIKELY
    is_under_debt = _SURE_WORDS.search(plain("".join(row.facts[0].path[-1:])))
    return None if chance >= POSSIBLE or ((is_worded or is_under_debt) and not is_something_else) else False


def _runs_above(row: Row, rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """What it may be the subtotal of. A row beside dashes is no sum."""
    runs = (rows[row.index - size : row.index] for size in range(2, min(row.index, _LONGEST_SUM) + 1))
    return (run for run in runs if sum(any(each.values.values()) for each in run) > 1)


def _is_sum(total: Sequence[Fact], rows: Sequence[Row]) -> bool:
    """In every period that they share. The last row may be taken off, with or without brackets."""
    columns = [
        (fact, [row.values.get(key, Decimal(0)) for row in rows])
        for fact in total
        if any((key := fact.period or fact.position[1]) in row.values for row in rows)
    ]
    return any(fact.value for fact, _ in columns) and any(
        all(
            abs(abs(sum(parts[:-1]) + sign * parts[-1]) - abs(fact.value)) <= len(rows) * fact.last_digit / 2
            for fact, parts in columns
        )
        for sign in (1, -1)
    )
