"""Fit the trees that rank and calibrate the candidates."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from tieout.models.trees import Trees
from tieout.plan.excerpt.candidates import Candidate
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.planner import History, Proposer, probabilities
from training.excerpt.gold import Excerpt, Gold
from training.trees import export

PAGES_AN_UNANSWERABLE = 3
SURE = 0.6
_OUTCOMES = ("proposed", "network right", "ranked right", "sure and right", "sure and wrong")
ROUNDS = 350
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
    outcomes: np.ndarray
    right: np.ndarray


def contests_of(excerpt: Excerpt, proposer: Proposer) -> Iterator[Contest]:
    """The proposer must not have been trained on the excerpt, or the trees would learn to trust it too much."""
    page = Page([excerpt.ledger])
    for turns in excerpt.conversations:
        history = History()
        kind = "conversations" if len(turns) > 1 else "lookups" if turns[0].kind == "lookup" else excerpt.source
        for count, gold in enumerate(turns, 1):
            candidates, features = proposer.propose([turn.question for turn in turns[:count]], page, history)
            yield _contest(kind if count == len(turns) else "earlier turns", candidates, features, gold)
            history = history.then(next(iter(candidates), None))


def _contest(kind: str, candidates: Sequence[Candidate], features: np.ndarray, gold: Gold | None) -> Contest:
    right = np.array([bool(gold and gold.accepts(candidate.value)) for candidate in candidates])
    return Contest(kind, features, np.array([candidate.outcome for candidate in candidates]), right)


def unanswerable(excerpts: Sequence[Excerpt], proposer: Proposer) -> Iterator[Contest]:
    """Questions put to another page, or moved to years long before their own, so that no candidate is right."""
    chance = random.Random(len(excerpts))
    asking = [excerpt for excerpt in excerpts if excerpt.conversations]
    for excerpt in asking[::PAGES_AN_UNANSWERABLE]:
        own, stranger = (chance.choice(page.conversations)[0].question for page in (excerpt, chance.choice(asking)))
        moved = re.sub(r"\b20[0-2]\d\b", lambda year: str(int(year[0]) - 11), own)
        question = moved if moved != own and chance.random() < 0.4 else stranger
        yield _contest("unanswerable", *proposer.propose([question], Page([excerpt.ledger]), History()), None)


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
    """For each kind of question: how often a right program is proposed, is first, and is given with confidence."""
    for kind in sorted({contest.kind for contest in contests}):
        outcomes = np.array([_outcomes(contest, trees) for contest in contests if contest.kind == kind])
        shares = ", ".join(f"{name} {100 * share:.1f}" for name, share in zip(_OUTCOMES, outcomes.mean(0), strict=True))
        yield f"{kind}: {len(outcomes)} questions, {shares}"


def _outcomes(contest: Contest, trees: Trees) -> tuple[bool, ...]:
    if not len(contest.right):
        return (False,) * len(_OUTCOMES)
    chances = probabilities(contest.features, trees)
    pooled = np.array([chances[contest.outcomes == outcome].sum() for outcome in contest.outcomes])
    right, sure = contest.right[pooled.argmax()], pooled.max() >= SURE
    return contest.right.any(), contest.right[0], right, sure and right, sure and not right
