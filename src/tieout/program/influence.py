"""Which of a program's facts its value really rests on."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.program.execute import Result, run

NUDGE = Decimal("1.001")
NOISE = Decimal("1e-20")  # the part of a value by which rounding to 28 digits may move it
_CHOOSING = ("min", "max", "count")


def influential(result: Result, literals: Collection[Decimal]) -> set[str]:
    """The ids of its facts, less any that are cited for show, as in `fact * 0 + 7` or `fact / fact * 12`."""
    chooses = any(isinstance(node, ast.Name) and node.id in _CHOOSING for node in ast.walk(result.tree))
    if chooses or not (isinstance(result.value, Quantity) or result.labelled):
        return set(result.facts)  # a figure that loses a comparison has had its say

    def figures(facts: Mapping[str, Fact]) -> list[Decimal]:
        again = run(result.program, facts, literals)
        return [again.value.value] if isinstance(again.value, Quantity) else [q.value for q in again.labelled.values()]

    # A printed zero would hide what it multiplies.
    facts = {key: replace(fact, value=fact.value or NUDGE) for key, fact in result.facts.items()}
    before = figures(facts)
    after = {key: figures(facts | {key: replace(fact, value=fact.value * NUDGE)}) for key, fact in facts.items()}
    return {
        key
        for key, moved in after.items()
        if any(abs(new - old) > NOISE * abs(old) for new, old in zip(moved, before, strict=True))
    }
