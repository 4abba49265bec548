"""Train the ranker of sentences and the confidence in a quotation, and report both on companies left out.

python -m training.quotes DATA_FOLDER
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np

from tieout.models.trees import Features, Trees, as_matrix
from tieout.plan.intent import CueModel, cues_of, wants_words, without_periods
from tieout.quote import choose
from training import corpus, intent, trees
from training.asked import as_asked, ledgers_by_company
from training.quote_examples import Example, examples_of, general_questions, is_right, labelled

SEED = 7
FOLDS = (("aapl", "gs", "aeon"), ("amzn", "ko", "bke"), ("ba", "nflx"), ("jnj", "mercia", "plymouth"))
PUBLIC_QUESTIONS = 400
THRESHOLD = 0.6  # the default below which an answer is declined
PARAMETERS = {"seed": SEED, "num_threads": 1, "verbose": -1, "deterministic": True, "force_row_wise": True}
# Features, by how their names start, that may only raise a score or only lower it. With so few questions it helps.
RISING = """
cover soft dense subject_cover subject_heading subject_extra subject_names bm25 base rough least_like pairs cue
probability score heading_ kind_fits direction_fits period_fits filing_fits expectation_fits dates
""".split()
FALLING = """
dissent is_heading worst_miss names_missed unknown subject_missed subject_relative change_untold pointer in_boilerplate
""".split()
CONFIDENCE_FEATURES = """
probability probability_quoted score says_no dissent cover cover_quoted soft least_like worst_miss names_missed
dense_around unknown unknown_names kind_fits direction_fits period_fits subject_missed subject_extra hypothetical
subject_relative change_untold cue concepts asks_why asks_yes_no
""".split()


def constraints(names: Sequence[str]) -> list[int]:
    return [name.startswith(tuple(RISING)) - name.startswith(tuple(FALLING)) for name in names]


def train_ranker(examples: Sequence[Example]) -> Trees:
    """Boost from the untrained score, to raise the probability that the best sentence is among the right ones."""
    examples = [example for example in examples if any(example.best)]
    rows = [row for example in examples for row in choose.ranking_rows(example.found)]
    names = sorted(rows[0])
    best = np.concatenate([example.best for example in examples])
    question = np.repeat(np.arange(len(examples)), [len(example.found) for example in examples])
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


def outcome(example: Example, ranker: Trees | None) -> tuple[Features, bool]:
    ranked = choose.rank(example.found, ranker)
    quotation = choose.quotation_of(example.request, ranked)
    return choose.evidence(example.request, ranked, quotation), is_right(example.gold, quotation)


def fold_of(company: str) -> int:
    return next((fold for fold, companies in enumerate(FOLDS) if company in companies), 0)


def left_out_confidences(rows: Sequence[Features], right: np.ndarray, folds: np.ndarray) -> np.ndarray:
    confidences = np.zeros(len(rows))
    for fold in range(len(FOLDS)):
        model = train_confidence([rows[n] for n in np.flatnonzero(folds != fold)], right[folds != fold])
        confidences[folds == fold] = [choose.confidence(rows[n], model) for n in np.flatnonzero(folds == fold)]
    return confidences


def report(examples: Sequence[Example], right: np.ndarray, confidences: np.ndarray) -> None:
    answerable = np.array([example.gold["kind"] != "abstain" for example in examples])
    untrained = np.array([outcome(example, None)[1] for example in examples])
    sure, bins = confidences >= THRESHOLD, np.minimum(confidences * 10, 9).astype(int)
    rates = [f"{hits[answerable].mean():.1%}" for hits in (untrained, right, sure & right, sure & ~right)]
    print(f"{answerable.sum()} questions in words, each on a company left out")
    print(f"  with no threshold: {rates[0]} right untrained, {rates[1]} trained")
    print(f"  at {THRESHOLD}: {rates[2]} right, {rates[3]} wrong")
    print(f"{(~answerable).sum()} with no answer: {(sure & ~right)[~answerable].mean():.1%} answered wrongly")
    print(f"calibration error {np.abs(np.bincount(bins, confidences - right)).sum() / len(right):.3f}")


def train_wants_words(
    questions: Sequence[tuple[str, str, bool]], general: Sequence[tuple[str, bool]]
) -> list[CueModel]:
    """A model for each fold, and last the one that has seen them all."""
    pooled = [(fold_of(company), text, words) for company, text, words in questions] + [(-1, *each) for each in general]
    pooled = [(fold, cues_of(without_periods(text)), words) for fold, text, words in pooled]
    # Nearly all the labelled questions want figures, so the classes are weighted to balance.
    models = [
        intent.train([(cues, words) for fold, cues, words in pooled if fold != left_out], "balanced", freedom=0.5)
        for left_out in range(len(FOLDS) + 1)
    ]
    figures = [wants_words(text, models[fold_of(company)]) for company, text, words in questions if not words]
    print(f"{len(figures)} questions on figures: {np.mean(np.array(figures) >= THRESHOLD):.1%} taken to want words")
    return models


def main(data: Path) -> None:
    chance, ledgers, questions = random.Random(SEED), ledgers_by_company(corpus.filings(data)), list(labelled())
    asked = [(company, as_asked(gold["question"], ledgers[company])[0], words) for company, gold, words in questions]
    *routers, shipped = train_wants_words(asked, general_questions(data, PUBLIC_QUESTIONS, chance))
    examples = [
        e for company, gold, words in questions if words for e in examples_of(company, gold, ledgers[company], chance)
    ]
    folds = np.array([fold_of(example.company) for example in examples])
    rankers = [train_ranker([examples[n] for n in np.flatnonzero(folds != fold)]) for fold in range(len(FOLDS))]
    rows, outcomes = zip(*(outcome(e, rankers[fold]) for e, fold in zip(examples, folds, strict=True)), strict=True)
    right = np.array(outcomes)
    wanted = [choose.is_for_words(e.request, routers[fold]) for e, fold in zip(examples, folds, strict=True)]
    report(examples, right, wanted * left_out_confidences(rows, right, folds))
    intent.save(shipped, "wants_words")
    trees.save(train_ranker(examples), "quote_ranker")
    trees.save(train_confidence(rows, right), "quote_confidence")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
