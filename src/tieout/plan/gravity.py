"""How much a word matters: "rake" may go unmatched in a right answer, while "Germany" may not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tieout.models import WEIGHTS
from tieout.models.vectors import Vectors, static_vectors

GRAVITY_FILE = WEIGHTS / "gravity.npy"


@dataclass(frozen=True)
class Gravity:
    """A logistic regression on a word's vector, so that it carries to words that training never saw."""

    weights: Vectors  # the last is the intercept

    def __call__(self, words: Sequence[str]) -> list[float]:
        logits = static_vectors().embed(words) @ self.weights[:-1] + self.weights[-1]
        return [float(each) for each in 1 / (1 + np.exp(-logits))]


@cache
def shipped_gravity() -> Gravity:
    return Gravity(np.load(GRAVITY_FILE))
