"""The chance that a stated figure is true. No feature names a company, a row or a word."""

from math import exp, log, log1p

from tieout.ledger.bases.words import senses_of
from tieout.models.trees import load_trees
from tieout.resolve.leaves import wanted_by
from tieout.verify.cases import Case
from tieout.verify.echoes import found_in, wording_of
from tieout.verify.parts import part_of
from tieout.verify.readings import Outcome
from tieout.verify.workings import is_reworked

MODEL = "figure_truth"
Features = dict[str, float]
_BASES = frozenset({"adjusted", "organic", "constant_currency", "pro_forma", "guidance", "discontinued"})
_COMPARED = (
    "chance",
    "what_in_own",
    "what_around",
    "label_said",
    "owner_around",
    "owner_said_before",
    "aptness",
    "sentence_nearby",
    "label_said_nearby",
)


def truth_of(case: Case) -> float:
    return 1 / (1 + exp(-float(load_trees(MODEL).scores([features_of(case)])[0])))


def features_of(case: Case) -> Features:
    match, found = case.match, _of_the_claim(case)
    is_plain = match is not None and match.way == "own" and match.outcome is case.readings.own[0]
    slip = None if is_plain else case.slip
    rival = slip.right if slip else case.rival
    if match:
        found |= {"has_match": 1, f"is_{match.way}": 1, "is_plain": is_plain, **_named("match", case, match.outcome)}
        found |= _overlooked(case, match.outcome)
    if rival:
        found |= {"has_rival": 1, "rival_is_settled": rival in case.settled, **_named("rival", case, rival)}
        found |= _distance(case, rival) | {"rival_is_taken": rival.truth in case.others.taken}
    if match and rival:
        found |= {f"lead_in_{name}": found[f"match_{name}"] - found[f"rival_{name}"] for name in _COMPARED}
        found["share_a_source"] = match.outcome.facts[0].source == rival.facts[0].source
    if slip and slip.diagnosis != "value":
        is_in_its_row = slip.diagnosis not in ("row", "owner", "basis")
        found |= {f"slip_of_{slip.diagnosis}": 1, "slip_in_row" if is_in_its_row else "slip_to_row": 1}
    if not is_plain:
        found |= {"echoes": log1p(len(case.echoes)), "echo_aptness": max(map(case.aptness, case.echoes[:1]), default=0)}
    return found


def _of_the_claim(case: Case) -> Features:
    readings, mention, figure = case.readings, case.readings.mention, case.figure
    query, chances = mention.query, [each.chance for each in readings.own]
    return {
        "looseness": log(float((figure.below + figure.above) / figure.size)) if figure.size else 0,
        "is_rate": figure.unit in ("percent", "ratio"),
        "is_move": mention.chance_of("change", "growth", "cagr"),
        "is_composed": mention.chance_of("share", "div", "sub", "add", "excl", "mul", "margin", "per_share", "total"),
        "parsed": max((each.probability for each in readings.parses), default=0),
        "idle": mention.idle,
        "is_named_nearby": found_in(readings.resolver.catalog, mention.topic, mention.nearby),
        "is_reworked_in_words": is_reworked(mention),
        "parts_in_mind": sum(map(bool, case.parts.values())),
        "has_owner": any(leaf.spans("of") for leaf in query.leaves),
        "has_basis": any(leaf.spans("basis") for leaf in query.leaves),
        "is_shifted": bool(query.spans("shift")),
        "is_dated": mention.is_dated_here + bool(query.spans("at")) + mention.is_dated,
        "is_named_here": all(span in mention.sentence for leaf in query.leaves for span in leaf.spans()),
        "is_unresolved": readings.understanding.problem is not None,
        "read_in_all": sum(chances),
        "fits_in_all": sum(each.chance for each in readings.own if case.fits(each)),
        "fits_share": sum(each.chance for each in readings.own if case.fits(each)) / (sum(chances) or 1),
    }


def _named(role: str, case: Case, outcome: Outcome) -> Features:
    catalog, mention, fact = case.readings.resolver.catalog, case.readings.mention, outcome.facts[0]
    measure = (outcome.resolved.level or outcome.resolved).measure
    wanted = wanted_by(next(iter(mention.query.leaves), mention.query), "")
    label, own, around = wording_of(fact, catalog.books)
    label, owners = measure.title if measure.name else label, " ".join(wanted.owners)
    own, around = f"{label} {own}", f"{label} {around}"
    said = " ".join((wanted.what, owners, mention.sentence))
    bases = _BASES.intersection(basis for each in outcome.facts for basis in each.basis)
    features = {
        "chance": outcome.chance,
        "confidence": outcome.confidence,
        "aptness": case.aptness(outcome),
        "what_in_own": found_in(catalog, wanted.what, own),
        "what_around": found_in(catalog, wanted.what, around),
        "sentence_around": found_in(catalog, mention.sentence, around),
        "sentence_nearby": found_in(catalog, mention.nearby, around),
        "label_said_nearby": found_in(catalog, label, mention.nearby),
        "label_said": found_in(catalog, label, said),
        "owner_in_own": found_in(catalog, owners, own),
        "owner_around": found_in(catalog, owners, around),
        "owner_said": found_in(catalog, " ".join(each.name for each in fact.owner), said),
        "basis_around": found_in(catalog, " ".join(wanted.bases), around),
        "bases_over": len(bases - wanted.senses),
        "bases_lacking": len(_BASES.intersection(wanted.senses) - bases),
        "is_timely": 1 if outcome.resolved.span in case.readings.mention.spans[:1] else case.timeliness(fact) * 0.9,
        "is_alike": outcome.is_move == mention.is_move,
        "is_named": measure.name is not None,
        "is_in_table": fact.origin == "table",
        "is_beside_others": any(each.source in case.others.sources for each in outcome.facts),
        "operands": len(outcome.facts),
        "is_a_part": bool(part_of(fact)),
        "is_carried": outcome in case.carried,
        "owner_said_before": found_in(
            catalog, part_of(fact), " ".join((said, *mention.setting.context, case.others.part))
        ),
        **{f"lacks_part_of_{place}": 1 - found_in(catalog, name, around) for place, name in case.parts.items()},
    }
    return {f"{role}_{name}": value for name, value in features.items()}


def _distance(case: Case, rival: Outcome) -> Features:
    """A writer's slip is seldom far out, and a gap of one last digit may be rounding."""
    size = abs(float(rival.truth.value)) or 1e-9
    low, high = min(case.figure.bands(rival.truth.unit), key=lambda band: abs(log(max(float(band[1]), 1e-9) / size)))
    middle, width = max(float(low + high) / 2, 1e-9), max(float(high - low), 1e-9)
    return {"times_off": abs(log(middle / size)), "digits_off": log1p(abs(middle - size) / width)}


def _overlooked(case: Case, match: Outcome) -> Features:
    """A basis that the text names, and that the figure lacks."""
    mention = case.readings.mention
    said = _BASES.intersection(
        senses_of(" ".join(mention.statement.before(mention.figure or case.figure).split()[-12:]))
    )
    return {"basis_overlooked": len(said.difference(*(each.basis for each in match.facts)))}
