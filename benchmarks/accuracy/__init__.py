"""Questions on whole filings, through `tieout eval`: errors by stage, attribution, calibration and a made set."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.attribution import attribution_rows
from benchmarks.accuracy.conversations import conversation_table
from benchmarks.bench import Bench, Table
from benchmarks.plots import Curve, plot
from benchmarks.stats import mean_with_interval
from tieout import Answer, Estimate, Evaluation, Library
from tieout.evaluate.gold import Number, Question, read_set

SETS = ("us/analyst", "us/everyday", "other/questions", "financebench/questions")
QUIZ, QUIZ_SIZE = "The made set", 500
SURE = 0.9


class Run(NamedTuple):
    golds: Sequence[Question]
    evaluation: Evaluation
    unguarded: Sequence[Answer]  # with no threshold

    @property
    def pairs(self) -> list[tuple[Question, Answer]]:
        return [(gold, item.reply) for gold, item in zip(self.golds, self.evaluation.items, strict=True)]


def run(bench: Bench) -> Iterator[Table]:
    quiz = bench.work / "quiz.jsonl"
    with Library(bench.library("us")) as library:
        library.quiz(quiz, [file.stem for file in bench.left_out()], size=QUIZ_SIZE)
    runs = {f"`{name}`": _run(bench.library(name), bench.file(name)) for name in SETS}
    runs[QUIZ] = _run(bench.library("us"), quiz)
    yield Table("errors", ("", *runs), list(zip(_MEASURES, *map(_errors, runs.values()), strict=True)))
    stages = dict.fromkeys(stage for each in runs.values() for stage in each.evaluation.stages)
    rows = [(f"`{stage}`", *(each.evaluation.stages.get(stage, 0) for each in runs.values())) for stage in stages]
    yield Table("stages", ("Misses at", *runs), rows)
    rows = [(name, *row) for name in (f"`{SETS[0]}`", QUIZ) for row in attribution_rows(runs[name].pairs)]
    yield Table("attribution", ("Set", "Evidence", "Pieces", "Precision", "Recall", "F1"), rows)
    yield _by_category(runs[QUIZ].evaluation)
    yield conversation_table(bench)
    _plot(runs)


def _run(location: Path, file: Path) -> Run:
    golds = list(read_set(file).values())
    with Library(location) as library:
        evaluation = library.evaluate(file)
        unguarded = [
            item.reply
            if item.reply.status == "answered"
            else library.ask(gold.question, gold.documents, history=gold.turns, min_confidence=0)
            for gold, item in zip(golds, evaluation.items, strict=True)
        ]
    return Run(golds, evaluation, unguarded)


_MEASURES = (
    "Questions",
    "Right",
    "Wrong",
    "Right, of those that ask for a number",
    "Wrong-number rate",
    f"Right, of answers with a confidence over {SURE}",
    "Calibration error",
)


def _errors(run: Run) -> Sequence[object]:
    figures, pairs = run.evaluation.figures, run.pairs
    return (
        len(pairs),
        _interval(figures["right"]),
        _interval(figures["wrong"]),
        mean_with_interval([gold.accepts(answer) for gold, answer in pairs if isinstance(gold, Number)]),
        mean_with_interval([not gold.accepts(answer) for gold, answer in pairs if isinstance(answer.value, Decimal)]),
        mean_with_interval([gold.accepts(a) for gold, a in pairs if a.status == "answered" and a.confidence > SURE]),
        _interval(figures["ece"], 3),
    )


def _interval(estimate: Estimate, digits: int = 1) -> str:
    return f"{estimate.value:.{digits}f} ({estimate.low:.{digits}f}–{estimate.high:.{digits}f})"


def _by_category(evaluation: Evaluation) -> Table:
    outcomes = defaultdict(list)
    for item in evaluation.items:
        outcomes[f"`{item.category}`"].append(item.outcome)
    rows = [
        (category, len(own), *(mean_with_interval([each == wanted for each in own]) for wanted in ("right", "wrong")))
        for category, own in sorted(outcomes.items())
    ]
    return Table("made set", ("Category", "Questions", "Right", "Wrong"), rows)


def _plot(runs: Mapping[str, Run]) -> None:
    curves = {name.strip("`"): _risk_by_coverage(each) for name, each in runs.items()}
    plot("risk-coverage", "Questions answered, the most confident first, %", "Wrong, of those answered, %", curves)


def _risk_by_coverage(run: Run) -> Curve:
    given = [pair for pair in zip(run.golds, run.unguarded, strict=True) if pair[1].status == "answered"]
    wrong = [not gold.accepts(answer) for gold, answer in sorted(given, key=lambda pair: -pair[1].confidence)]
    counts = np.arange(1, len(wrong) + 1)
    return 100 * counts / len(run.golds), 100 * np.cumsum(wrong) / counts
