"""Train the ranker of sentences and the confidence in a quotation, and report both on companies left out.

python -m training.quotes DATA_FOLDER
"""

import argparse
import random
from collections.abc import Sequence

import lightgbm
import numpy as np

from tieout.answer.asking import MIN_CONFIDENCE
from tieout.models.trees import Features, Trees, as_matrix
from tieout.quote import choose
from training import trees
from training.quote_examples import Example, examples_of, is_right, labelled, requests_of
from training.resolver.examples import Ledgers, ledgers_given

SEED, FOLDS = 7, 5
PARAMETERS = {"seed": SEED, "num_threads": 1, "verbose": -1, "deterministic": True, "force_row_wise": True}
# Features, by how their names start, that may only raise a score or only lower it. With so few questions it helps.
RISING = """
cover soft dense subject_cover subject_heading subject_extra subject_names subject_label bm25 base rough least_like
pairs phrases subject_topic cue_led cue_backed
probability score heading_ kind_fits direction_fits move_fits period_fits filing_fits expectation_fits
dates ties owner_ rarest_reached explained
""".split()
FALLING = """
dissent is_heading worst_miss names_missed unknown subject_missed subject_relative change_untold in_boilerplate
other_owner stray unexplained clause_missed hedged unreported cue_unfound
""".split()
CONFIDENCE_FEATURES = """
probability probability_quoted score says_no dissent cover cover_quoted cover_said cover_exact cover_topic soft
least_like worst_miss names_missed dense_around unknown unknown_names kind_fits direction_fits period_fits
subject_missed subject_extra hypothetical subject_relative change_untold concepts asks_why asks_whether asks_who
owner_found ties_either stray unexplained clause_missed hedged cue_led cue_unfound is_on_a_form unreported
in_risks rarest rarest_reached cue_backed subject_topic phrases
""".split()


def constraints(names: Sequence[str]) -> list[int]:
    return [name.startswith(tuple(RISING)) - name.startswith(tuple(FALLING)) for name in names]


def train_ranker(examples: Sequence[Example]) -> Trees:
    """Boost from the untrained score, to raise the probability that the best sentence is among the right ones."""
    examples = [example for example in examples if any(example.worth)]
    rows = [row for example in examples for row in choose.ranking_rows(example.findings.candidates)]
    names = sorted(rows[0])
    best = np.concatenate([example.worth for example in examples])
    question = np.repeat(np.arange(len(examples)), [len(example.findings.candidates) for example in examples])
    base = choose.BASE_WEIGHT * np.array([row["base"] for row in rows])

    def listwise(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores + base)
        likely = odds / np.bincount(question, odds)[question]
        wanted = odds * best / np.bincount(question, odds * best)[question]
        return likely - wanted, np.maximum(likely * (1 - likely), 1e-3)

    parameters = PARAMETERS | {"objective": listwise, "monotone_constraints": constraints(names), "max_bin": 31}
    parameters |= {"num_leaves": 6, "learning_rate": 0.06, "feature_fraction": 0.4, "lambda_l2": 10}
    parameters |= {"min_sum_hessian_in_leaf": 3, "extra_trees": True}
    return trees.export(lightgbm.train(parameters, lightgbm.Dataset(as_matrix(rows, names), best), 250), names)


def train_confidence(rows: Sequence[Features], right: Sequence[bool]) -> Trees:
    names = CONFIDENCE_FEATURES
    parameters = PARAMETERS | {"objective": "binary", "monotone_constraints": constraints(names), "max_bin": 31}
    parameters |= {"num_leaves": 4, "learning_rate": 0.05, "feature_fraction": 0.4, "lambda_l2": 5, "extra_trees": True}
    dataset = lightgbm.Dataset(as_matrix(rows, names), np.array(right))
    return trees.export(lightgbm.train(parameters, dataset, 300), names)


def outcome(example: Example, ranker: Trees | None) -> tuple[Features, bool] | None:
    """None where the words leave a yes or no open, as nothing is then said."""
    quotation, features = choose.chosen(example.findings, ranker)
    if example.findings.request.kind == "whether" and quotation.verdict is None:
        return None
    return features, is_right(example.gold, quotation.text, quotation.verdict)


def folds_of(examples: Sequence[Example]) -> np.ndarray:
    companies = sorted({example.company for example in examples})
    return np.array([companies.index(example.company) % FOLDS for example in examples])


def left_out_outcomes(examples: Sequence[Example]) -> list[tuple[Features, bool] | None]:
    """Each by a ranker that never saw its company."""
    folds = folds_of(examples)
    rankers = [train_ranker([examples[n] for n in np.flatnonzero(folds != fold)]) for fold in range(FOLDS)]
    return [outcome(example, rankers[fold]) for example, fold in zip(examples, folds, strict=True)]


def left_out_confidences(rows: Sequence[Features], right: np.ndarray, folds: np.ndarray) -> np.ndarray:
    confidences = np.zeros(len(rows))
    for fold in range(FOLDS):
        model = train_confidence([rows[n] for n in np.flatnonzero(folds != fold)], right[folds != fold])
        confidences[folds == fold] = [choose.confidence(rows[n], model) for n in np.flatnonzero(folds == fold)]
    return confidences


def report(examples: Sequence[Example], said: Sequence[Example], right: np.ndarray, confidences: np.ndarray) -> None:
    """`said` are the examples that got a quotation, and the arrays are theirs."""
    count = sum(example.gold["kind"] != "abstain" for example in examples)
    answerable = np.array([example.gold["kind"] != "abstain" for example in said])
    sure, bins = confidences >= MIN_CONFIDENCE, np.minimum(confidences * 10, 9).astype(int)
    rates = [f"{hits[answerable].sum() / count:.1%}" for hits in (right, sure & right, sure & ~right)]
    print(f"{count} questions in words on {len({each.company for each in examples})} companies, each left out in turn")
    print(f"  with no threshold: {rates[0]} right; at {MIN_CONFIDENCE}: {rates[1]} right, {rates[2]} wrong")
    print(f"{len(examples) - count} with no answer: {sure[~answerable].sum() / (len(examples) - count):.1%} answered")
    print(f"calibration error {np.abs(np.bincount(bins, confidences - right)).sum() / len(right):.3f}")


def all_examples(ledgers: Ledgers) -> list[Example]:
    chance, examples = random.Random(SEED), list[Example]()
    files = {file.stem: file for part in ("us", "other") for file in (ledgers.data / part / "filings").iterdir()}
    for names, records in labelled().items():
        filings = [ledgers.of(name, file=files.get(name)) for name in names]
        for gold, request in requests_of(records, filings):
            examples += examples_of(gold, request, filings, chance)
    return examples


def train(examples: Sequence[Example]) -> None:
    outcomes = zip(examples, left_out_outcomes(examples), strict=True)
    said, rows, right = zip(*((example, *each) for example, each in outcomes if each), strict=True)
    report(examples, said, np.array(right), left_out_confidences(rows, np.array(right), folds_of(said)))
    trees.save(train_ranker(examples), "quote_ranker")
    trees.save(train_confidence(rows, right), "quote_confidence")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with ledgers_given(parser) as (ledgers, _):
        train(all_examples(ledgers))


if __name__ == "__main__":
    main()
