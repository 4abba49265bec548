"""Questions over several rows, made from a real ledger: the parts of a total that foots, and a company's segments."""

import random
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.program.figures import Style, spell
from training.corpus import Record

# Each has the company, the period and {rows}, which is either a list of names or a kind such as "segments by revenue".
SUMS = (
    "{company} {rows} combined {when}",
    "Add up {rows} for {company} {when}.",
    "What do {rows} total at {company} {when}?",
    "{rows} together, {company}, {when}?",
    "Give me the sum of {company}'s {rows} {when}",
)
LARGEST = (
    "Which is the {extreme} at {company} {when}: {choices}?",
    "Among {rows}, which was {extreme} for {company} {when}?",
    "{company} {when}: {extreme} of {rows}?",
)
COUNTS = (
    "How many of {rows} were {relation} {limit} at {company} {when}?",
    "Among {company}'s {rows}, how many came in {relation} {limit} {when}?",
)
PASSING = (
    "Out of {rows}, add up the ones {relation} {limit} for {company} {when}.",
    "Take {rows} at {company} {when}, and sum those {relation} {limit}.",
)
SEGMENT_COUNTS = (
    "How many of {company}'s {kind}s had {what} {relation} {limit} {when}?",
    "Number of {company} {kind}s with {what} {relation} {limit} {when}",
)
SEGMENT_PASSING = ("What is the combined {what} of the {company} {kind}s that were {relation} {limit} {when}?",)
SEGMENT_MOVES = (
    "How many of {company}'s {kind}s saw {what} {verb} {when}?",
    "In how many {kind}s did {company}'s {what} {verb} year over year {when}?",
)
SEGMENT_GROWTH = (
    "Which {company} {kind} grew {what} the {pace} {when}?",
    "{pace}-growing {kind} at {company} by {what} {when}?",
    "Which of {company}'s {kind}s had the {pace} {what} growth {when}?",
)
Made = tuple[str, dict[str, str], Record]  # a template, what fills it besides the company and period, and the gold


def of_parts(parts: Mapping[str, Fact], chance: random.Random) -> Iterator[Made]:
    """Some of the parts, by name."""
    names = [name for name in parts if chance.random() < 0.7][: chance.choice((2, 3, 3, 4))]
    if len(names) < 2:
        return
    facts = {name: parts[name] for name in names}
    said = [name.lower() for name in names] if chance.random() < 0.6 else names
    rows, choices = (f"{', '.join(said[:-1])} {joint} {said[-1]}" for joint in ("and", "or"))
    extreme, pick = chance.choice((("largest", max), ("biggest", max), ("smallest", min)))
    winner = pick(facts, key=lambda name: facts[name].value).partition(" (")[0]
    options = [(chance.choice(SUMS), {}, _amount(list(facts.values())))] * 3
    options += [(chance.choice(LARGEST), {"extreme": extreme}, {"kind": "text", "must_contain": [[winner]]})]
    options += _against_a_limit(list(facts.values()), COUNTS, PASSING, chance) if len(names) > 2 else ()
    template, blanks, gold = chance.choice(options)
    yield template, blanks | {"rows": rows, "choices": choices}, gold


def of_segments(now: Mapping[str, Fact], before: Mapping[str, Fact], chance: random.Random) -> Iterator[Made]:
    options = list(_against_a_limit(list(now.values()), SEGMENT_COUNTS, SEGMENT_PASSING, chance))
    if now.keys() == before.keys() and all(fact.value > 0 for fact in before.values()):
        growth = {name: now[name].value / before[name].value - 1 for name in now}
        verb, sign = chance.choice((("rise", 1), ("grow", 1), ("increase", 1), ("fall", -1), ("decline", -1)))
        count = _count(sum(sign * rate > 0 for rate in growth.values()), list(now.values()))
        pace, pick = chance.choice((("fastest", max), ("slowest", min)))
        winner = pick((name for name in growth if "other" not in name.lower()), key=growth.__getitem__)
        options += [(chance.choice(SEGMENT_MOVES), {"verb": verb}, count)]
        options += [(chance.choice(SEGMENT_GROWTH), {"pace": pace}, {"kind": "text", "must_contain": [[winner]]})]
    yield from chance.sample(options, min(1, len(options)))


def _against_a_limit(
    facts: Sequence[Fact], counts: Sequence[str], sums: Sequence[str], chance: random.Random
) -> Iterator[Made]:
    values = sorted(fact.value for fact in facts)
    cut = chance.randrange(1, len(values))
    middle = (values[cut - 1] + values[cut]) / 2
    limit = middle.quantize(Decimal(1).scaleb(middle.adjusted() - 1))
    if max(0, values[cut - 1]) < limit < values[cut]:
        relation, sign = chance.choice((("above", 1), ("over", 1), ("more than", 1), ("below", -1), ("under", -1)))
        passing = [fact for fact in facts if sign * (fact.value - limit) > 0]
        style = Style(min(limit.adjusted() // 3 * 3, 9))
        blanks = {"relation": relation, "limit": spell(Quantity(limit, facts[0].unit), style)}
        yield chance.choice(counts), blanks, _count(len(passing), facts)
        yield chance.choice(sums), blanks, _amount(passing)


def _amount(facts: Sequence[Fact]) -> Record:
    return {"kind": "number", "value": str(sum(fact.value for fact in facts)), "unit": facts[0].unit, "tolerance": "1"}


def _count(count: int, among: Sequence[Fact]) -> Record:
    """Many sets of rows give the same count, so it must rest on all of these."""
    return {"kind": "number", "value": str(count), "tolerance": "0", "operands": [fact.text for fact in among]}
