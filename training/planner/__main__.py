"""Train the word weights, the program ranker and its calibration.

python -m training.planner DATA_FOLDER
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tieout.core.ledger import Entry
from tieout.models.vectors import static_vectors
from tieout.models.words import words
from tieout.plan.features import features_of, missed_places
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

SEED = 7
GENERATED_EACH = 160


def generated(planner: Planner, entries: Sequence[Entry]) -> Iterator[Record]:
    indexes = [planner.index_of(company) for company in planner.directory_of(tuple(entries)).companies]
    labels = {
        target.text for index in indexes for target in index.targets if target.fact and target.fact.origin == "table"
    }
    foreign = sorted({word for label in labels for word in words(label) if word.isalpha() and len(word) > 4})
    for number, index in enumerate(indexes):
        yield from Generator(index, foreign, SEED + number).questions(GENERATED_EACH)


def tried(planner: Planner, entries: Sequence[Entry], gold: Record) -> list[Trial]:
    question = planner.read(gold["question"], gold.get("history", []), entries)
    return [trial for trial in planner.trials(planner.companies(question, entries)) if trial.result]


def train_gravity(questions: Sequence[tuple[Record, list[Trial]]]) -> Gravity:
    """From which of a question's words its best right program accounts for."""
    spelled, accounted = [], []
    for gold, trials in questions:
        if right := [trial.candidate for trial in trials if is_right(trial, gold)]:
            best = min(right, key=lambda candidate: len(missed_places(candidate)))
            question, missed = best.linkers[0].question, missed_places(best)
            spelled += [question.tokens[place].text.lower() for place in sorted(question.content)]
            accounted += [place not in missed for place in sorted(question.content)]
    model = LogisticRegression(C=2, max_iter=500).fit(static_vectors().embed(spelled), accounted)
    return Gravity(np.append(model.coef_[0], model.intercept_).astype(np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--library", type=Path, help="keep the filings' ledgers here between runs")
    arguments = parser.parse_args()
    memory = Memory(corpus.filings(arguments.data, arguments.library))
    planner, entries = Planner(memory), memory.entries()
    written = [question for questions in corpus.written_questions().values() for question in questions]
    made = list(generated(planner, entries))
    questions = [(gold, tried(planner, entries, gold)) for gold in (*written, *made)]
    gravity = train_gravity(questions[: len(written)])
    np.save(GRAVITY_FILE, gravity.weights)
    examples = [
        Example(
            company=trials[0].candidate.linkers[0].index.books.company or "",
            gold=gold,
            rows=features_of(trials, gravity),
            right=[is_right(trial, gold) for trial in trials],
            outcomes=outcomes_of(trials),
        )
        for gold, trials in questions
        if trials
    ]
    train_ranker(examples, SEED)


if __name__ == "__main__":
    main()
