"""Train the judge of statements in words.

    python -m training.sayings DATA [--cache FOLDER]

It reports on each company in turn left out, in five folds, and then trains on all.
"""

import argparse
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm

from tieout.books.books import Books
from tieout.models.trees import Features, Trees, as_matrix
from tieout.verify.agreement import agreements, is_complete, is_pertinent
from tieout.verify.sayings import BEARS_OUT, BELIES, chances, status_of
from tieout.verify.witnesses import Hearing, hearing_of
from training import trees
from training.corpus import is_kept_aside
from training.resolver.examples import ledgers_given
from training.sayings.examples import Example, examples_of, written_rows

SEED, FOLDS, ROUNDS = 7, 5, 200
SCRIPTED_WEIGHT = 0.5
CONTRADICTING = "opposite", "offset", "negation", "plan"  # the other faults are only not in the filing
# Signs that a sentence speaks of the same things, and of other things. Each may count in one direction only.
SAME = """
cover cover_exact cover_around matched weakest_item likeness subject subject_anywhere subject_around owner period
filing ties ties_near context
""".split()
OTHER = """
missing missing_item missing_share missing_weightiest missing_printed scattered subject_extra other_owner
other_owner_above is_of_risks behind subject_behind ties_behind supposed unmoved uncast
""".split()
# Signs that it says the same of them, and otherwise.
AGREEING = "alike concurs cast both_deny".split()
DIFFERING = """
reversed reversed_item counters miscast offsetting opposite denied one_denies undone foreseen said_done contested
least_contested
""".split()


@dataclass(frozen=True)
class Case:
    example: Example
    rows: Sequence[Features]  # one for each pertinent witness
    source: Features | None  # that of the sentence which the statement was made from


def case_of(example: Example, hearing: Hearing) -> Case:
    rows = zip(hearing.witnesses, agreements(example.saying, hearing), strict=True)
    pertinent = {witness.citation.id: row for witness, row in rows if is_pertinent(row)}
    return Case(example, list(pertinent.values()), pertinent.get(example.source))


def fit(cases: Sequence[Case], *, belies: bool) -> Trees:
    """No sentence bears out a false statement, and none belies a true one. Of the rest only the source is known."""
    rows, labels, weights = [], [], []
    for case in cases:
        fault, weight = case.example.fault, 1 if case.example.is_written else SCRIPTED_WEIGHT
        is_positive = fault in CONTRADICTING if belies else fault == "true"
        is_negative = fault == "true" if belies else fault != "true"
        chosen = case.rows if is_negative else [case.source] if is_positive and case.source else []
        chosen = [row for row in chosen if belies or is_complete(row)]
        rows += chosen
        labels += [is_positive] * len(chosen)
        weights += [weight] * len(chosen)
    signs = dict.fromkeys(SAME, 1) | dict.fromkeys(OTHER, -1)
    signs |= dict.fromkeys(AGREEING, -1 if belies else 1) | dict.fromkeys(DIFFERING, 1 if belies else -1)
    names = list(rows[0])
    settings = {"objective": "binary", "num_leaves": 10, "learning_rate": 0.06, "min_data_in_leaf": 15, "verbose": -1}
    settings |= {
        "feature_fraction": 0.5,
        "lambda_l2": 3,
        "max_bin": 31,
        "seed": SEED,
        "num_threads": 1,
        "deterministic": True,
    }
    settings["monotone_constraints"] = [signs.get(name, 0) for name in names]
    booster = lightgbm.train(settings, lightgbm.Dataset(as_matrix(rows, names), labels, weight=weights), ROUNDS)
    return trees.export(booster, names)


def held_out(cases: Sequence[Case]) -> list[tuple[Case, float, float]]:
    """Each written case with the best chances that models which never saw its company give for it and against it."""
    scored = []
    for fold in range(FOLDS):
        is_held = [zlib.crc32(case.example.filing.encode()) % FOLDS == fold for case in cases]
        seen = [case for case, held in zip(cases, is_held, strict=True) if not held]
        models = fit(seen, belies=False), fit(seen, belies=True)
        for case in (case for case, held in zip(cases, is_held, strict=True) if held and case.example.is_written):
            bearing, belying = chances(case.rows, *models)
            scored.append((case, bearing.max(initial=0), belying.max(initial=0)))
    return scored


def report(scored: Sequence[tuple[Case, float, float]]) -> None:
    print(f"{'written':10} {'n':>4} supported  wrong")
    for fault in dict.fromkeys(case.example.fault for case, _, _ in scored):
        statuses = [status_of(bearing, belying) for case, bearing, belying in scored if case.example.fault == fault]
        supported, wrong = (statuses.count(each) / len(statuses) for each in ("supported", "wrong"))
        print(f"{fault:10} {len(statuses):4} {supported:9.1%} {wrong:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = []
    with ledgers_given(parser) as (ledgers, _):
        for name, rows in written_rows().items():
            assert not is_kept_aside(name), f"{name} is for measuring"
            books = Books([ledgers.of(name)])
            examples = (each for each in examples_of(books.ledgers[0], rows) if each.saying.claimed)
            cases += [case_of(each, hearing_of(books, each.saying)) for each in examples]
    report(held_out(cases))
    trees.save(fit(cases, belies=False), BEARS_OUT)
    trees.save(fit(cases, belies=True), BELIES)


if __name__ == "__main__":
    main()
