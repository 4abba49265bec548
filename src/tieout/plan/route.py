"""Whether a question wants a figure or an account in words."""

from functools import cache
from math import exp

import numpy as np

from tieout.models.trees import WEIGHTS
from tieout.plan.intent import cues_of, intent_of

ROUTE_FILE = WEIGHTS / "route.npz"


def route_features(question: str) -> dict[str, float]:
    return dict.fromkeys(cues_of(question), 1.0) | {
        f"<{name}>?": 3 * part for name, part in intent_of(question).items()
    }


def wants_words(question: str) -> float:
    """A probability, from a logistic regression on its intent and its wording."""
    weights = _weights()
    return 1 / (1 + exp(-sum(weights.get(name, 0) * value for name, value in route_features(question).items())))


@cache
def _weights() -> dict[str, float]:
    with np.load(ROUTE_FILE) as arrays:
        return dict(zip(arrays["names"].tolist(), arrays["weights"].tolist(), strict=True))
