"""Citations against the gold evidence, for cells and for sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.stats import RESAMPLES, with_interval
from tieout import Answer
from tieout.evaluate.gold import Evidence, Question

KINDS = {"Cells": (True,), "Sentences": (False,), "Both": (True, False)}


def attribution_rows(pairs: Sequence[tuple[Question, Answer]]) -> Iterator[Sequence[object]]:
    """Over all the questions that have evidence. One that is declined cites nothing."""
    pairs = [(gold, answer) for gold, answer in pairs if gold.evidence]
    draws = np.random.default_rng(0).multinomial(len(pairs), [1 / len(pairs)] * len(pairs), RESAMPLES)
    samples = np.vstack([np.ones(len(pairs)), draws])
    for name, kinds in KINDS.items():
        apt, cited, found, due = (samples @ np.array([_counts(*pair, kinds) for pair in pairs])).T
        precision, recall = 100 * apt / np.maximum(cited, 1), 100 * found / np.maximum(due, 1)
        f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
        yield name, int(due[0]), *map(with_interval, (precision, recall, f1))


def _counts(gold: Question, answer: Answer, are_cells: Sequence[bool]) -> tuple[int, int, int, int]:
    """Citations that show some evidence, all citations, evidence that is shown, and all evidence."""
    citations = answer.citations if answer.status == "answered" else ()
    cited = [each for each in citations if (each.kind == "cell") in are_cells]
    due = [each for each in gold.evidence if _is_cell(each) in are_cells]
    apt = sum(any(evidence.is_in([citation]) for evidence in gold.evidence) for citation in cited)
    return apt, len(cited), sum(evidence.is_in(citations) for evidence in due), len(due)


def _is_cell(evidence: Evidence) -> bool:
    return not any(map(str.isalpha, evidence.text or ""))
