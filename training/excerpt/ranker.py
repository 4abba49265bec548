"""Fit the trees that rank and calibrate the candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from tieout.models.trees import Trees
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.planner import Proposer
from training.excerpt.gold import Excerpt
from training.trees import export

ROUNDS = 250
SETTINGS = {
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_sum_hessian_in_leaf": 8,
    "lambda_l2": 20,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Contest:
    """One question's candidates."""

    kind: str
    features: np.ndarray
    right: np.ndarray


def contests_of(excerpt: Excerpt, proposer: Proposer) -> Iterator[Contest]:
    """The proposer must not have been trained on the excerpt, or the trees would learn to trust it too much."""
    page = Page([excerpt.ledger])
    for turns in excerpt.conversations:
        candidates, features = proposer.propose([turn.question for turn in turns], page)
        kind = "conversations" if len(turns) > 1 else "lookups" if turns[0].kind == "lookup" else excerpt.source
        yield Contest(kind, features, np.array([turns[-1].accepts(candidate.value) for candidate in candidates], bool))


def fit(contests: Sequence[Contest], seed: int) -> Trees:
    contests = [contest for contest in contests if len(contest.right)]
    features = np.vstack([contest.features for contest in contests])
    right = np.concatenate([contest.right for contest in contests])
    owner = np.repeat(np.arange(len(contests)), [len(contest.right) for contest in contests])

    def objective(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        """A softmax over each question's candidates and "none of these", whose score is zero."""
        odds = np.exp(features[:, 0] + scores)
        believed = odds / (1 + np.bincount(owner, odds))[owner]
        wanted = odds * right / np.maximum(np.bincount(owner, odds * right), 1e-300)[owner]
        return believed - wanted, np.maximum(believed * (1 - believed), 1e-6)

    booster = lightgbm.train({**SETTINGS, "objective": objective, "seed": seed}, lightgbm.Dataset(features), ROUNDS)
    return export(booster, [str(column) for column in range(features.shape[1])])


def report(contests: Sequence[Contest], trees: Trees) -> Iterator[str]:
    """For each kind of question, how often a right program is proposed, and how often it comes first."""
    for kind in sorted({contest.kind for contest in contests}):
        outcomes = np.array([_outcomes(contest, trees) for contest in contests if contest.kind == kind])
        proposed, unranked, first = 100 * outcomes.mean(axis=0)
        yield f"{kind}: {len(outcomes)} questions, proposed {proposed:.1f}, network {unranked:.1f}, ranked {first:.1f}"


def _outcomes(contest: Contest, trees: Trees) -> tuple[bool, bool, bool]:
    if not contest.right.any():
        return False, False, False
    scores = contest.features[:, 0] + trees.scores_of_matrix(contest.features)
    return True, contest.right[0], contest.right[scores.argmax()]
