"""Figures whose gold is the filer's own XBRL, for questions that are made by machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from benchmarks.retrieval.schema import METRICS
from tieout import Answer
from tieout.language.companies import everyday_name
from tieout.ledger.lines import is_tagged
from tieout.store.derive import Original, ledger_of


@dataclass(frozen=True)
class Tagged:
    """A row of the primary statements, in money."""

    company: str
    name: str
    other_words: str
    year: int
    now: Decimal
    before: Decimal
    digits: str  # of `now`, as printed


def tagged_rows(filing: Path) -> Iterator[Tagged]:
    """A metric that the statements tag in more than one way is left out."""
    ledger = ledger_of(Original(filing.stem, filing.name, filing.read_bytes()))
    profile, statements = ledger.profile, {table.id for table in ledger.tables if table.statement}
    cells = [fact for fact in ledger.facts if fact.source in statements and is_tagged(fact) and fact.period]
    cells = [fact for fact in cells if not fact.members]
    year = profile.period_end.year
    for name, other_words, concepts in METRICS["statements"]:
        own = [fact for fact in cells if (fact.concept or "").rpartition(":")[2] in concepts and fact.unit == "USD"]
        now, before = ({abs(fact.value): fact for fact in own if fact.end.year == year - back} for back in (0, 1))
        if len(now) == len(before) == 1 and all([*now, *before]):
            [(value, fact)], [earlier] = now.items(), before
            company = everyday_name(profile.company)
            yield Tagged(company, name, other_words, year, value, earlier, fact.text.strip("$() "))


def outcome(answer: Answer, true: Decimal | None, slack: Decimal = Decimal(0)) -> str:
    """With nothing `true`, it is right to decline. An amount may have either sign, as a cost does; a rate may not."""
    if answer.status != "answered":
        return "right" if true is None else "declined"
    if true is None or not isinstance(answer.value, Decimal):
        return "wrong"
    gap = answer.value - true if answer.unit == "percent" else abs(answer.value) - abs(true)
    return "right" if abs(gap) <= slack else "wrong"
