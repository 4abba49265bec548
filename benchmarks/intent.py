"""Accuracy of the intent classifier on each company's questions, when trained without that company."""

from collections.abc import Iterator

import numpy as np

from benchmarks.bench import Bench, Table, Target
from benchmarks.stats import mean_with_interval
from tieout.plan.intent import INTENTS
from training import corpus
from training.intent import general_examples, intent_examples, train


def run(bench: Bench) -> Iterator[Table | Target]:
    by_company = {company: intent_examples(questions) for company, questions in corpus.written_questions().items()}
    outcomes: list[tuple[str, str]] = []
    for company, left_out in by_company.items():
        others = [example for name, labelled in by_company.items() if name != company for example in labelled]
        model = train(others + general_examples())
        outcomes += [(INTENTS[intent], INTENTS[np.argmax(model.probabilities(cues))]) for cues, intent in left_out]
    rows = [(intent, *(outcomes.count((intent, predicted)) for predicted in INTENTS)) for intent in INTENTS]
    yield Table("intents", ("Label, by prediction", *INTENTS), rows)
    right = [intent == predicted for intent, predicted in outcomes]
    figure = f"Intent, on {len(right):,} questions of companies left out"
    yield Target(figure, "≥ 90", mean_with_interval(right), sum(right) >= 0.9 * len(right))
