"""Intervals and paired tests, all seeded."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

RESAMPLES = 2000


def mean_with_interval(values: Sequence[float], scale: float = 100, digits: int = 1) -> str:
    """The mean and its 95% bootstrap interval, as "86.7 (80.0–92.5)". By default, of shares, in percent."""
    sample = scale * np.asarray(values, dtype=float)
    draws = np.random.default_rng(0).integers(len(sample), size=(RESAMPLES, len(sample)))
    return with_interval([sample.mean(), *sample[draws].mean(axis=1)], digits)


def with_interval(values: Sequence[float], digits: int = 1) -> str:
    """A figure of the sample itself, followed by that of each resample."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def mcnemar(first: Sequence[bool], second: Sequence[bool]) -> float:
    """The exact two-sided p-value that two systems, graded on the same items, are right as often."""
    wins = [ours for ours, theirs in zip(first, second, strict=True) if ours != theirs]
    return float(stats.binomtest(sum(map(bool, wins)), len(wins)).pvalue) if wins else 1.0


def paired(first: Sequence[float], second: Sequence[float]) -> float:
    """The two-sided p-value that two systems' scores on the same items have one mean, by flipping signs."""
    gaps = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    flipped = np.random.default_rng(0).choice([-1, 1], size=(RESAMPLES, len(gaps))) @ gaps
    return (1 + int((np.abs(flipped) >= abs(gaps.sum()) - 1e-12).sum())) / (1 + RESAMPLES)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
