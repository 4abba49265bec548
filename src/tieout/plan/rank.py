"""Rank a question's candidates, and say how likely the best is to be right."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.core.quantity import Quantity
from tieout.models.trees import Features
from tieout.plan.propose import Trial

RANKER, CALIBRATOR = "program_ranker", "program_confidence"
PRIOR_WEIGHT = 4  # the trees correct the untrained guess, at this scale


def outcome_of(trial: Trial) -> Hashable:
    """Candidates with the same outcome vote together. A cost is the same with or without its brackets."""
    value = trial.result.value if trial.result else trial.problem
    if isinstance(value, Quantity):
        return f"{abs(value.value):.4g}"
    return tuple(value.items()) if isinstance(value, Mapping) else value


def vote(outcomes: Sequence[Hashable], scores: NDArray[np.float32]) -> tuple[int, dict[str, float]]:
    """The best candidate of the outcome with the most probability, and how clear its win is.

    A score of zero stands for "none of these is right".
    """
    odds = np.exp(scores.astype(float))
    members: dict[Hashable, list[int]] = defaultdict(list)
    for number in np.argsort(-scores, kind="stable"):
        members[outcomes[number]].append(int(number))
    first, *others = sorted(members.values(), key=lambda numbers: -odds[numbers].sum())
    shares = [float(odds[numbers].sum() / (1 + odds.sum())) for numbers in (first, *others[:1])]
    return first[0], {
        "share": shares[0],
        "rival_share": shares[1] if others else 0,
        "none_share": float(1 / (1 + odds.sum())),
        "top_score": float(scores[first[0]]),
        "voters": len(first),
    }


def prior_of(rows: Sequence[Features]) -> NDArray[np.float32]:
    return np.array([PRIOR_WEIGHT * (row["guess"] - 1.5) for row in rows], np.float32)


def logit(probability: float) -> float:
    return float(np.log(max(probability, 1e-4) / max(1 - probability, 1e-4)))
