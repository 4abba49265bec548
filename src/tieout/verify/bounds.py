"""Matches that support nothing, however likely the model finds them: `ask` would not give them for the query."""

from tieout.ledger.bases.words import senses_of
from tieout.ledger.lines import LINES
from tieout.program.definitions import find
from tieout.resolve.leaves import wanted_by
from tieout.verify.cases import Case
from tieout.verify.echoes import found_in, wording_of
from tieout.verify.periods import is_compared

SURE = 0.6  # the confidence at which `ask` answers
UNLIKELY, PRINTED = 0.1, 0.9  # the chance of a reading, and the part of some words that stands by a figure
_OTHER_BASES = frozenset({"adjusted", "organic", "constant_currency", "pro_forma"})


def is_ruled_out(case: Case) -> bool:
    bounds = is_displaced, _lacks_its_basis, _is_an_undated_base, _is_only_in_its_name, _is_a_stray_echo
    return any(bound(case) for bound in bounds)


def is_displaced(case: Case) -> bool:
    """Its words are the very name of a line that `ask` is sure of, so no other row of the whole company will do."""
    best, match = next(iter(case.readings.own), None), case.match
    if not (best and match) or case.fits(best) or best.confidence < SURE or any(case.parts.values()):
        return False
    if case.readings.mention.statement.is_working:  # the parser seldom tells a formula's operands apart
        return False
    name, own = find(case.readings.mention.topic, case.readings.resolver.catalog.metrics), match.outcome.resolved
    is_other = own.measure.name != name and not any(fact.line == name for fact in match.outcome.facts)
    return name in LINES and best.resolved.measure.name == name and own.operation == "x" and is_other


def _is_only_in_its_name(case: Case) -> bool:
    """As "earnings" is in "owner earnings": the resolver doubts the line, and nothing by its figure has the rest."""
    if case.match is None or case.match.outcome.chance > UNLIKELY:
        return False
    catalog, outcome = case.readings.resolver.catalog, case.match.outcome
    words = [word for leaf in case.readings.mention.query.leaves[:1] for word in leaf.words().split()]
    names = [find(" ".join(words[start:]), catalog.metrics) for start in range(len(words))]
    start = next((place for place, name in enumerate(names) if name), 0)
    if not (start and any(fact.line == names[start] for fact in outcome.facts)):
        return False
    around = " ".join(wording_of(fact, catalog.books).around for fact in outcome.facts)
    return found_in(catalog, " ".join(words[:start]), around) < PRINTED


def _is_a_stray_echo(case: Case) -> bool:
    """Its own reading has its digits under the other sign, so a row that merely prints them too will not do."""
    is_reversed = any(case.figure.fits(each.truth) and each.chance > UNLIKELY for each in case.readings.own[:1])
    return is_reversed and case.match is not None and case.match.way == "printed"


def _lacks_its_basis(case: Case) -> bool:
    """It is said to be adjusted or the like, and its figure is neither typed nor worded so."""
    mention, catalog = case.readings.mention, case.readings.resolver.catalog
    if not (case.match and mention.claims) or mention.chance_of("excl", "sub", "add") > 0.5:
        return False
    wanted, facts = wanted_by(mention.query.leaves[0], ""), case.match.outcome.facts
    lacking = _OTHER_BASES.intersection(wanted.departures).difference(*(fact.basis for fact in facts))
    worded = senses_of(" ".join(wording_of(fact, catalog.books).around for fact in facts))
    is_said_here = not lacking.isdisjoint(senses_of(f"{mention.nearby} income"))
    return is_said_here and _OTHER_BASES.isdisjoint({*worded, *(basis for fact in facts for basis in fact.basis)})


def _is_an_undated_base(case: Case) -> bool:
    """A passage with no dates has it as what a figure is compared with, and the claim gives it as that figure."""
    claim, sentences = case.readings.mention.query, case.readings.periods.books.sentences
    facts = case.match.outcome.facts if case.match and not (claim.spans("shift") or claim.spans("at")) else ()
    undated = (fact for fact in facts if not fact.end and fact.source in sentences)
    is_a_base = any(is_compared(sentences[fact.source].text[: fact.position[1]].rstrip("$£€")) for fact in undated)
    return is_a_base and case.rival is not None and case.rival.facts[0].source == facts[0].source
