"""How often `ties` cries wolf, how much of the statements it covers, and how many planted errors it finds."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from statistics import fmean

from benchmarks.bench import Bench, Table, Target, at_least, at_most
from tieout.core.ledger import Fact, Ledger
from tieout.core.tie import Tie
from tieout.ledger.ties import check_ties
from tieout.store.database import Database

MAIN_STATEMENTS = ("income", "balance_sheet", "cash_flow")
SUMS = ("footing", "cross_footing")
CHANGES = 400


def run(bench: Bench) -> Iterator[Table | Target]:
    with closing(Database(bench.library("us"))) as database:
        ledgers = [database.ledger(entry.name) for entry in database.entries()]
    ties = check_ties(ledgers)
    checked, broken = Counter(tie.kind for tie in ties), Counter(tie.kind for tie in ties if tie.status == "break")
    rows = [(f"`{kind}`", f"{count:,}", broken[kind]) for kind, count in checked.most_common()]
    yield Table("ties", ("Kind", "Checks", "Breaks"), rows)
    yield at_most(
        "Ties: sums reported as breaks", 0.5, 100 * fmean(t.status == "break" for t in ties if t.kind in SUMS), 2
    )

    by_fact = defaultdict(list)
    for tie in ties:
        for name in tie.facts if tie.kind != "filings" else ():
            by_fact[name].append(tie)
    amounts = [(ledger, fact) for ledger in ledgers for fact in _amounts_of(ledger)]
    covered = [(ledger, fact) for ledger, fact in amounts if by_fact[fact.id]]
    yield at_least("Ties: amounts of the main statements that are covered", 80, 100 * len(covered) / len(amounts))

    chance = random.Random(0)
    found = [_is_found(ledger, fact, by_fact[fact.id], chance) for ledger, fact in chance.sample(covered, CHANGES)]
    yield at_least(f"Ties: of {CHANGES} changes to those, found", 95, 100 * fmean(found))


def _amounts_of(ledger: Ledger) -> list[Fact]:
    tables = {table.id for table in ledger.tables if table.statement in MAIN_STATEMENTS and not table.parent_only}
    return [fact for fact in ledger.facts if fact.source in tables]


def _changed(fact: Fact, ties: Sequence[Tie], chance: random.Random) -> Fact:
    """Half of the changes are the smallest that rounding cannot explain; the others are up to a tenth of the amount."""
    least = int(max(tie.slack + abs(tie.gap) for tie in ties) / fact.last_digit) + 1
    most = max(least, int(abs(fact.value) / fact.last_digit / 10))
    steps = chance.choice((-1, 1)) * chance.choice((least, chance.randint(least, most)))
    return replace(fact, value=fact.value + steps * fact.last_digit)


def _is_found(ledger: Ledger, fact: Fact, ties: Sequence[Tie], chance: random.Random) -> bool:
    """All the checks are inferred afresh, and a new break must name the amount."""
    wrong = _changed(fact, ties, chance)
    known = {tie.facts for tie in ties if tie.status == "break"}
    after = check_ties([replace(ledger, facts=tuple(wrong if other is fact else other for other in ledger.facts))])
    return any(tie.status == "break" and fact.id in tie.facts and tie.facts not in known for tie in after)
