"""Trains the calibrator of answers on the yardstick: `python -m training.confidence DATA`.

The parser and the resolver never saw its companies, so their chances there are those of a new user's questions.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import lightgbm
import msgspec
import numpy as np

from benchmarks.yardstick import questions
from tieout.answer.asking import MIN_CONFIDENCE, Asker
from tieout.answer.routing import chance_of_words
from tieout.answer.weighing import BOUNDS, CALIBRATOR, Features, chances
from tieout.core.ledger import Ledger
from tieout.evaluate.gold import Abstain, Number, Text, YesNo
from tieout.language.grammar import read_query
from tieout.language.query import Query
from tieout.language.text import TURN
from tieout.models.trees import Trees, as_matrix
from tieout.store.memory import Memory
from training import trees
from training.corpus import Record, company_of
from training.resolver.examples import Ledgers

FOLDS, ROUNDS = 6, 260
# More of these can only make an option likelier, and more of those only less likely.
_FOR = "read", "read_as_parsed", "read_a_leaf", "read_share", "resolved", "planned", "planned_share"
_AGAINST = "read_rival", "planned_rival", "dropped"


class Case(NamedTuple):
    company: str
    is_answerable: bool
    options: list[Features]
    right: list[bool]
    is_parsed: bool  # the likeliest parse is exactly the labelled query


def cases_of(records: Sequence[Record], ledgers: Sequence[Ledger]) -> Iterator[Case]:
    corpus = Memory(_named(ledger, records) for ledger in ledgers)
    asker, entries = Asker(corpus), corpus.entries()
    for record in records:
        turns, gold = [*record["history"], record["question"]], msgspec.convert(record, Number | Text | YesNo | Abstain)
        plan = asker.planner.plan(asker.planner.read(turns[-1], turns[:-1], entries), entries)
        in_words = chance_of_words(turns, entries, asker.planner.directory_of(tuple(entries)))
        evidence = asker.evidence(plan, turns, entries, in_words) if plan.companies else None
        options, parse = (evidence.options(), evidence.ranking.parse) if evidence else ([], None)
        is_parsed = parse is not None and str(parse.query) == str(_query_of(record))
        right = [gold.accepts(each.write(1)) for each in options]
        yield Case(
            company_of(ledgers[0].name), record["kind"] != "abstain", [e.features for e in options], right, is_parsed
        )


def _query_of(record: Record) -> Query:
    return read_query(record["query"], TURN.join([*record["history"], record["question"]]))


def _named(ledger: Ledger, records: Sequence[Record]) -> Ledger:
    """A filing whose cover was cut off gets the name that its askers use, as its user would give it."""
    if ledger.profile.company:
        return ledger
    ticker, names = company_of(ledger.name).upper(), Counter(_query_of(each).words("co") for each in records)
    name = max((each for each in names if names[each] > 2 and each.upper() != ticker), key=len)
    return replace(ledger, profile=replace(ledger.profile, company=name, ticker=ticker))


def fit(cases: Sequence[Case]) -> Trees:
    pairs = (pair for case in cases for pair in zip(case.options, case.right, strict=True))
    rows, right = zip(*((option, right) for option, right in pairs if option.keys() > {*BOUNDS}), strict=True)
    names = sorted({name for row in rows for name in row} - {*BOUNDS})
    settings = {"objective": "binary", "learning_rate": 0.04, "num_leaves": 8, "min_data_in_leaf": 25, "lambda_l2": 5}
    settings |= {"feature_fraction": 0.5, "extra_trees": True, "seed": 0, "verbose": -1}
    settings |= {"monotone_constraints": [(name in _FOR) - (name in _AGAINST) for name in names]}
    data = lightgbm.Dataset(as_matrix(rows, names), np.array(right))
    return trees.export(lightgbm.train(settings, data, ROUNDS), names)


def outcome(case: Case, model: Trees, least: float) -> str:
    found = np.array(chances(case.options, model) or [0])
    if found.max() < least:
        return "declined" if case.is_answerable else "right"
    return "right" if case.right[found.argmax()] else "wrong"


def report(cases: Sequence[Case]) -> None:
    """Each company's questions are weighed by a calibrator that was fitted without them."""
    companies, models = sorted({case.company for case in cases}), {}
    for own in (companies[fold::FOLDS] for fold in range(FOLDS)):
        models |= dict.fromkeys(own, fit([case for case in cases if case.company not in own]))
    answerable = [case for case in cases if case.is_answerable]
    print(f"{len(cases):,} questions; parsed exactly {np.mean([case.is_parsed for case in cases]):.1%}")
    print(f"A right option for {np.mean([any(case.right) for case in answerable]):.1%} of the answerable ones")
    for least in (0.5, MIN_CONFIDENCE, 0.7, 0.8):
        outcomes = Counter(outcome(case, models[case.company], least) for case in cases)
        print(f"At {least}: right {outcomes['right'] / len(cases):.1%}, wrong {outcomes['wrong'] / len(cases):.1%}")


def all_cases(ledgers: Ledgers) -> list[Case]:
    asked = defaultdict(list)
    for record in questions():
        asked[tuple(record["docs"])].append(record)
    return [case for names, records in asked.items() for case in cases_of(records, [ledgers.of(n) for n in names])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keep ledgers here between runs; empty it when a reader changes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = all_cases(Ledgers(options.data, options.cache or Path(scratch)))
    report(cases)
    trees.save(fit(cases), CALIBRATOR)


if __name__ == "__main__":
    main()
