"""Rank a question's candidates, and say how likely the best is to be right."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.models import WEIGHTS
from tieout.models.trees import Features, as_matrix
from tieout.plan.propose import Trial

Floats = NDArray[np.float32]
RANKER_FILE = WEIGHTS / "program_ranker.npz"
CALIBRATOR = "program_confidence"
CLOSE = 4  # in log odds: how far behind a rounded figure its exact twin may be, and still be chosen
PRIOR_WEIGHT = 4  # from the untrained guess to log odds


@dataclass(frozen=True)
class Ranker:
    """A few networks of one hidden layer, side by side. Their mean corrects the untrained guess."""

    names: Sequence[str]
    centre: Floats
    spread: Floats
    hidden: Floats  # (features, units of all the networks)
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def scores(self, rows: Sequence[Features]) -> Floats:
        """Log odds against "none of these is right"."""
        inputs = standardised(as_matrix(rows, self.names), self.centre, self.spread)
        correction = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return np.asarray(prior_of(rows) + correction, np.float32)


@cache
def shipped_ranker() -> Ranker:
    with np.load(RANKER_FILE) as arrays:
        return Ranker(**{**arrays, "names": arrays["names"].tolist()})


def standardised(matrix: Floats, centre: Floats, spread: Floats) -> Floats:
    """Clipped, so that a question unlike any in training cannot run away with the score."""
    return np.clip((matrix - centre) / spread, -5, 5)


def prior_of(rows: Sequence[Features]) -> Floats:
    return np.array([PRIOR_WEIGHT * (row["guess"] - 1.5) for row in rows], np.float32)


def outcomes_of(trials: Sequence[Trial]) -> list[tuple[Hashable, bool]]:
    """Each one's outcome, and whether it only repeats another's.

    "$1.4 billion" repeats 1,379 million, and a note's bracketed cost repeats the standard line.
    """
    values = [(t.result.value, t) for t in trials if t.result and isinstance(t.result.value, Quantity)]
    outcomes = []
    for trial in trials:
        facts = list(trial.result.facts.values()) if trial.result and trial.candidate.operation == "level" else []
        finer = [other for value, other in values if len(facts) == 1 and _repeats(trial, facts[0], other, value)]
        best = max(finer, key=lambda other: other.candidate.measure.score, default=trial)
        outcomes.append((_outcome(best), best is not trial))
    return outcomes


def _repeats(trial: Trial, fact: Fact, other: Trial, value: Quantity) -> bool:
    gap = abs(abs(value.value) - abs(fact.value))
    if not gap and fact.value:
        return other.candidate.measure.kind == "name" != trial.candidate.measure.kind
    return value.unit == fact.unit and 0 < gap <= fact.last_digit / 2 and abs(fact.value) >= 10 * fact.last_digit


def _outcome(trial: Trial) -> Hashable:
    """A cost is the same with or without its brackets."""
    value = trial.result.value if trial.result else trial.problem
    if isinstance(value, Quantity):
        return f"{abs(value.value):.4g}"
    return tuple(value.items()) if isinstance(value, Mapping) else value


def vote(outcomes: Sequence[tuple[Hashable, bool]], scores: Floats) -> tuple[int, dict[str, float]]:
    """The best candidate of the outcome with the most probability, and how clear its win is."""
    odds = np.exp(scores.astype(float))
    members: dict[Hashable, list[int]] = defaultdict(list)
    for number in np.argsort(-scores, kind="stable"):
        members[outcomes[number][0]].append(int(number))
    first, *others = sorted(members.values(), key=lambda numbers: -odds[numbers].sum())
    shares = [float(odds[numbers].sum() / (1 + odds.sum())) for numbers in (first, *others[:1])]
    exact = (number for number in first if not outcomes[number][1] and scores[number] > scores[first[0]] - CLOSE)
    return next(exact, first[0]), {
        "share": shares[0],
        "rival_share": shares[1] if others else 0,
        "none_share": float(1 / (1 + odds.sum())),
        "top_score": float(scores[first[0]]),
        "voters": len(first),
    }


def logit(probability: float) -> float:
    return float(np.log(max(probability, 1e-4) / max(1 - probability, 1e-4)))
