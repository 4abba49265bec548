"""On what basis each figure stands, and whether it is a level, a change or something else."""

from dataclasses import replace

from tieout.core.fact import Basis
from tieout.core.ledger import Fact, Ledger

_NOTED: dict[str, Basis] = {
    "non-GAAP": "adjusted",
    "pro forma": "pro_forma",
    "as previously reported": "previously_reported",
}


def with_bases(ledger: Ledger) -> Ledger:
    return replace(ledger, facts=tuple(map(_with_basis, ledger.facts)))


def _with_basis(fact: Fact) -> Fact:
    basis = tuple(_NOTED[note] for note in fact.notes if note in _NOTED)
    is_change = fact.qualifier.endswith("change")
    return replace(fact, basis=basis, form="change" if is_change else "level") if basis or is_change else fact
