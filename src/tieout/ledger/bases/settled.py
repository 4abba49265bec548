"""Gives a fact what has been found out about it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tieout.core.fact import Form
from tieout.core.ledger import Fact
from tieout.core.period import Period
from tieout.ledger.bases.tags import tagged_senses
from tieout.ledger.bases.words import bases_in


def settled(fact: Fact, senses: set[str], form: Form) -> Fact:
    """The fact with the bases among `senses`, and with whatever its tag adds."""
    if fact.concept and (tagged := tagged_senses(fact.concept, fact.axes)):
        senses = senses | tagged
        if form == "level":
            form = "change" if "restatement_change" in tagged else "due" if "due" in tagged else form
    basis = bases_in(senses)
    return replace(fact, basis=basis, form=form) if basis or form != fact.form else fact


def start_of(fact: Fact) -> int:
    """Its offset in its sentence."""
    return fact.position[1]


def end_of(fact: Fact) -> int:
    return fact.position[1] + len(fact.text)


def dated(fact: Fact, period: Period | None) -> Fact:
    """A tag's period stands."""
    start, end = (period.start, period.end) if period else (None, None)
    return fact if fact.concept else replace(fact, start=start, end=end)


def tagged_ends(facts: Sequence[Fact]) -> dict[str, Form]:
    """The ends of the ranges that are tagged among some facts, by id. A maximum with no minimum is a level."""
    ranges: dict[str, dict[str, Form]] = defaultdict(dict)
    for fact in facts:
        if fact.concept and (senses := tagged_senses(fact.concept, fact.axes)) and senses & {"low", "high"}:
            measure = fact.concept.removesuffix("Minimum").removesuffix("Maximum")
            ranges[measure][fact.id] = "low" if "low" in senses else "high"
    return {name: end for ends in ranges.values() if len(set(ends.values())) == 2 for name, end in ends.items()}
