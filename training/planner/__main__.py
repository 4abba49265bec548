"""Train the word weights, the program ranker and its calibration.

python -m training.planner DATA_FOLDER
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tieout.core.ledger import Entry
from tieout.models.vectors import static_vectors
from tieout.models.words import words
from tieout.plan.features import features_of
from tieout.plan.gravity import GRAVITY_FILE, Gravity
from tieout.plan.planner import Planner
from tieout.plan.propose import Trial
from tieout.plan.rank import outcomes_of
from tieout.store.memory import Memory
from training import corpus
from training.corpus import Record
from training.planner.generate import Generator
from training.planner.labels import is_right
from training.planner.ranker import Example, train_ranker

WordLabel = tuple[str, bool, float]  # a word, whether it is grave, and the label's weight

SEED = 7
GENERATED_EACH = 290


def generated(planner: Planner, entries: Sequence[Entry]) -> Iterator[Record]:
    indexes = [planner.index_of(company) for company in planner.directory_of(tuple(entries)).companies]
    labels = {
        target.text for index in indexes for target in index.targets if target.fact and target.fact.origin == "table"
    }
    foreign = sorted({word for label in labels for word in words(label) if word.isalpha() and len(word) > 4})
    generators = [Generator(index, foreign, SEED + number) for number, index in enumerate(indexes)]
    for generator in generators:
        yield from generator.questions(GENERATED_EACH)
    for generator, peer in [*permutations(generators, 2)] * 2:
        yield from generator.beside(peer)


def tried(planner: Planner, entries: Sequence[Entry], gold: Record) -> list[Trial]:
    question = planner.read(gold["question"], gold.get("history", []), entries)
    return [trial for trial in planner.trials(planner.companies(question, entries)) if trial.result]


def word_labels(gold: Record, trials: Sequence[Trial]) -> list[WordLabel]:
    """A word is light where a right program leaves it out. It is grave where one accounts for it, and where it is
    all that stands between an unanswerable question and an answer."""
    is_unanswerable = gold["kind"] == "abstain"
    fitting = [trial.candidate for trial in trials if is_unanswerable or is_right(trial, gold)]
    if not fitting:
        return []
    best = min(fitting, key=lambda candidate: (len(candidate.missed), -candidate.measure.score))
    question, missed = best.question, best.missed
    weights = dict.fromkeys(sorted(question.content), 0.4) | {
        p: 2 / len(missed) if is_unanswerable else 1 for p in missed
    }
    return [
        (question.tokens[p].text.lower(), is_unanswerable or p not in missed, weight) for p, weight in weights.items()
    ]


def train_gravity(labelled: Iterable[WordLabel]) -> Gravity:
    spelled, is_grave, weights = zip(*labelled, strict=True)
    model = LogisticRegression(C=3, max_iter=500).fit(static_vectors().embed(spelled), is_grave, weights)
    return Gravity(np.append(model.coef_[0], model.intercept_).astype(np.float32))


def company_of(trials: Sequence[Trial]) -> str:
    return trials[0].candidate.linker.index.books.company or ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--library", type=Path, help="keep the filings' ledgers here between runs")
    arguments = parser.parse_args()
    memory = Memory(corpus.filings(arguments.data, arguments.library))
    planner, entries = Planner(memory), memory.entries()
    written = [question for questions in corpus.written_questions().values() for question in questions]
    made = list(generated(planner, entries))
    questions = [(gold, trials) for gold in (*written, *made) if (trials := tried(planner, entries, gold))]
    labelled = [
        (company_of(trials), word) for gold, trials in questions if "id" in gold for word in word_labels(gold, trials)
    ]
    np.save(GRAVITY_FILE, train_gravity(word for _, word in labelled).weights)
    # The ranker must learn how far to trust gravity on words that it has not seen.
    gravities = {
        company: train_gravity(word for owner, word in labelled if owner != company)
        for company in {company_of(trials) for _, trials in questions}
    }
    examples = [
        Example(
            company=company_of(trials),
            gold=gold,
            rows=features_of(trials, gravities[company_of(trials)]),
            right=[is_right(trial, gold) for trial in trials],
            outcomes=outcomes_of(trials),
        )
        for gold, trials in questions
    ]
    train_ranker(examples, SEED)


if __name__ == "__main__":
    main()
