"""Measures of labels and scores, with seeded 95% bootstrap intervals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix

from benchmarks.stats import RESAMPLES, with_interval
from training.reliability.outcomes import ACCURATE, HALLUCINATION, LABELS

Counts = NDArray[np.int64]


def macro_f1(gold: Sequence[str], said: Sequence[str]) -> str:
    """Over the labels that the gold has."""
    matrices = _resampled(confusion_matrix(gold, said, labels=LABELS), np.random.default_rng(0))
    hits, totals = matrices.diagonal(axis1=1, axis2=2), matrices.sum(axis=1) + matrices.sum(axis=2)
    scores = (2 * hits / np.maximum(totals, 1))[:, np.isin(LABELS, gold)]
    return with_interval(100 * scores.mean(axis=1), 1)


def auc(gold: Sequence[str], scores: Sequence[float]) -> str:
    """The chance that an accurate answer outscores a hallucination. A contradiction may be true, so it is left out."""
    levels, ranks = np.unique(scores, return_inverse=True)
    chance = np.random.default_rng(0)
    good, bad = (
        _resampled(np.bincount(ranks[np.equal(gold, label)], minlength=len(levels)), chance)
        for label in (ACCURATE, HALLUCINATION)
    )
    wins = (good * (bad.cumsum(axis=1) - bad / 2)).sum(axis=1)
    return with_interval(wins / (good[0].sum() * bad[0].sum()), 3)


def _resampled(counts: Counts, chance: np.random.Generator) -> Counts:
    """The counts as they are, and then those of each resample."""
    draws = chance.multinomial(counts.sum(), counts.ravel() / counts.sum(), RESAMPLES)
    return np.concatenate([counts[None], draws.reshape(-1, *counts.shape)])
