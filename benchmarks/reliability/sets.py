"""The checker's outcomes on the corpus and on graded answers, with the judge and without it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from unittest.mock import patch

from benchmarks.bench import Bench, Record
from tieout import Library, Verdict
from training.corpus import filings
from training.reliability.corpus import corpus
from training.reliability.outcomes import Check, Outcome, corpus_check, history_of, outcomes_of
from training.reliability.thresholds import halves

CORPUS, HALUBENCH = "the corpus", "halubench/claims"
GRADED = ("us/claims", HALUBENCH, "financebench/claims-numeric", "financebench/claims-prose")
MOST_GRADED, CORPUS_SAMPLE = 130, 400


@dataclass(frozen=True)
class Checked:
    outcomes: Sequence[Outcome]
    sample: Sequence[Outcome]  # those of them that the slower systems are run on
    unjudged: Sequence[Outcome]  # the sample, with the judge giving full marks


def checked_corpus(bench: Bench) -> Checked:
    """The half that the thresholds were not chosen on."""
    ledgers = filings(bench.data, bench.work / "libraries" / "training")
    return _checked(halves(corpus(ledgers))[1], corpus_check(ledgers), CORPUS_SAMPLE)


def checked_set(bench: Bench, name: str) -> Checked:
    lines = bench.lines(name)
    if name == HALUBENCH:
        passages = {file.stem: file.read_text("utf-8") for file in bench.filings(name).iterdir()}
        lines = [line | {"passage": passages[line["documents"][0]]} for line in lines]
    with Library(bench.library(name)) as library:

        def check(line: Record) -> Verdict:
            return library.check(
                line["answer"], line.get("documents"), question=line["question"], history=history_of(line)
            )

        return _checked([lines[place] for place in _places(len(lines), MOST_GRADED)], check, MOST_GRADED)


def _checked(samples: Sequence[Record], check: Check, size: int) -> Checked:
    outcomes = outcomes_of(samples, check)
    sample = [outcomes[place] for place in _places(len(outcomes), size)]
    with patch("tieout.verify.sayings.status_of", lambda *_: "supported"):
        unjudged = [outcomes_of([each.sample], check)[0] if each.has_words else each for each in sample]
    return Checked(outcomes, sample, unjudged)


def _places(count: int, most: int) -> list[int]:
    """In their order, which keeps a filing's answers together."""
    return sorted(random.Random(0).sample(range(count), min(count, most)))
