"""How often `ties` cries wolf, how much of the statements it covers, and how many planted errors it finds.

    python benchmarks/ties.py FOLDER [--untagged] [--changes N] [--seed N]

A planted error moves one amount of the income statement, balance sheet or cash flow statement by more than the
rounding slack. All the checks are then inferred afresh, and it counts as found if a new break names that amount.
"""

import argparse
import hashlib
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from tieout.ledger.build import build_ledger
from tieout.ledger.ties import check_ties
from tieout.read import SUFFIXES, read

MAIN_STATEMENTS = ("income", "balance_sheet", "cash_flow")
SUMS = ("footing", "cross_footing")


def ledger_of(path, untagged):
    content = path.read_bytes()
    if untagged:
        content = re.sub(rb"<ix:header>.*?</ix:header>|</?ix:[^>]*>", b"", content, flags=re.S)
    return build_ledger(read(content, path.name), path.stem, hashlib.sha256(content).hexdigest())


def amounts_of(ledger):
    tables = {table.id for table in ledger.tables if table.statement in MAIN_STATEMENTS and not table.parent_only}
    return [fact for fact in ledger.facts if fact.source in tables]


def changed(fact, ties, rng):
    """Half of the changes are the smallest that rounding cannot explain; the others are up to a tenth of the amount."""
    least = int(max((tie.slack + abs(tie.gap) for tie in ties), default=0) / fact.last_digit) + 1
    most = max(least, int(abs(fact.value) / fact.last_digit / 10))
    steps = rng.choice((-1, 1)) * rng.choice((least, rng.randint(least, most)))
    return replace(fact, value=fact.value + steps * fact.last_digit)


def is_found(ledger, fact, ties, rng):
    wrong = changed(fact, ties, rng)
    known = {tie.facts for tie in ties if tie.status == "break"}
    after = check_ties([replace(ledger, facts=tuple(wrong if other is fact else other for other in ledger.facts))])
    return any(tie.status == "break" and fact.id in tie.facts and tie.facts not in known for tie in after)


def share(name, part, whole):
    print(f"{name:<42}{part:>6} of {whole:>6}  {100 * part / max(whole, 1):6.2f}%")


def report(ledgers, changes, rng):
    ties = check_ties(ledgers)
    checked, broken = Counter(tie.kind for tie in ties), Counter(tie.kind for tie in ties if tie.status == "break")
    for kind in checked:
        share(f"breaks: {kind}", broken[kind], checked[kind])
    share("breaks: all sums", sum(broken[kind] for kind in SUMS), sum(checked[kind] for kind in SUMS))
    share("breaks: all checks", broken.total(), checked.total())

    by_fact = defaultdict(list)
    for tie in ties:
        for name in tie.facts if tie.kind != "filings" else ():
            by_fact[name].append(tie)
    amounts = [(ledger, fact) for ledger in ledgers for fact in amounts_of(ledger)]
    share("amounts covered within their own filing", sum(bool(by_fact[fact.id]) for _, fact in amounts), len(amounts))

    sample = rng.sample(amounts, min(changes, len(amounts)))
    trials = [(bool(by_fact[fact.id]), is_found(ledger, fact, by_fact[fact.id], rng)) for ledger, fact in sample]
    share("changes found, of covered amounts", sum(map(all, trials)), sum(covered for covered, _ in trials))
    share("changes found, of all amounts", sum(found for _, found in trials), len(trials))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--untagged", action="store_true", help="remove inline XBRL first")
    parser.add_argument("--changes", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    paths = sorted(path for path in options.folder.iterdir() if path.suffix.lower() in SUFFIXES)
    report([ledger_of(path, options.untagged) for path in paths], options.changes, random.Random(options.seed))


if __name__ == "__main__":
    main()
