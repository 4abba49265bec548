"""Trains the calibrator of readings: `python -m training.confidence DATA`.

The parser and the resolver never saw its questions, so their chances there are those of a new user's.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import lightgbm
import msgspec
import numpy as np

from benchmarks.yardstick import by_company
from tieout.answer.asking import MIN_CONFIDENCE
from tieout.answer.phrasing import from_reading
from tieout.core.ledger import Corpus
from tieout.evaluate.gold import Abstain, Number, Text, YesNo
from tieout.models.trees import Features, Trees, as_matrix
from tieout.resolve.confidence import CALIBRATOR, chances_of, features_of
from tieout.resolve.interpreter import Interpreter
from training import trees
from training.corpus import Record, company_of
from training.resolver.examples import ledgers_given

FOLDS, ROUNDS = 6, 260
# More of these can only make a reading likelier, and more of those only less likely.
_FOR = "read", "read_as_parsed", "read_share", "resolved", "weakest", "parsed_in_all", "is_of_lines"
_AGAINST = "read_rival", "dropped", "parsed_as_words", "is_unresolved", "leaf_words"


class Case(NamedTuple):
    company: str
    is_answerable: bool
    readings: list[Features]
    right: list[bool]


def cases_of(records: Sequence[Record], corpus: Corpus) -> Iterator[Case]:
    interpreter, company = Interpreter(corpus), company_of(corpus.entries()[0].name)
    for record in records:
        gold = msgspec.convert(record, Number | Text | YesNo | Abstain)
        understanding = interpreter.understand([*record["history"], record["question"]], corpus.entries())
        features = [features_of(each, understanding) for each in understanding.readings]
        right = [gold.accepts(from_reading(each, record["question"])) for each in understanding.readings]
        yield Case(company, record["kind"] != "abstain", features, right)


def fit(cases: Sequence[Case]) -> Trees:
    rows, right = zip(*(pair for case in cases for pair in zip(case.readings, case.right, strict=True)), strict=True)
    names = sorted({name for row in rows for name in row})
    settings = {"objective": "binary", "learning_rate": 0.04, "num_leaves": 8, "min_data_in_leaf": 25, "lambda_l2": 5}
    settings |= {"feature_fraction": 0.5, "extra_trees": True, "seed": 0, "verbose": -1}
    settings |= {"monotone_constraints": [(name in _FOR) - (name in _AGAINST) for name in names]}
    data = lightgbm.Dataset(as_matrix(rows, names), np.array(right))
    return trees.export(lightgbm.train(settings, data, ROUNDS), names)


def outcome(case: Case, model: Trees, least: float) -> str:
    found = np.array(chances_of(model, case.readings) if case.readings else [0])
    if found.max() < least:
        return "declined" if case.is_answerable else "right"
    return "right" if case.right[found.argmax()] else "wrong"


def report(cases: Sequence[Case]) -> None:
    """Each company's questions are weighed by a calibrator that was fitted without them."""
    companies, models = sorted({case.company for case in cases}), {}
    for own in (companies[fold::FOLDS] for fold in range(FOLDS)):
        models |= dict.fromkeys(own, fit([case for case in cases if case.company not in own]))
    answerable = [case for case in cases if case.is_answerable]
    print(f"A right reading for {np.mean([any(case.right) for case in answerable]):.1%} of the answerable ones")
    for least in (0.5, MIN_CONFIDENCE, 0.7, 0.8):
        outcomes = Counter(outcome(case, models[case.company], least) for case in cases)
        print(f"At {least}: right {outcomes['right'] / len(cases):.1%}, wrong {outcomes['wrong'] / len(cases):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with ledgers_given(parser) as (ledgers, _):
        companies = by_company(ledgers)
        cases = [case for records, corpus in companies for case in cases_of(records, corpus)]
    report(cases)
    trees.save(fit(cases), CALIBRATOR)


if __name__ == "__main__":
    main()
