"""Fit the ranker, and then its calibration on companies that the ranker has not seen."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from tieout.models.trees import Features, Trees, as_matrix
from tieout.plan.rank import CALIBRATOR, RANKER, logit, prior_of, vote
from training.corpus import Record
from training.trees import export, save

FOLDS = 4
GENERATED_WEIGHT = 0.5
# More of these can only speak for a candidate, and more of those only against it. Saying so helps on new companies.
FOR = "coverage grave_coverage gist guess link recall precision weakest_word weak_line_word similarity hint_fits share top_score size_fits".split()
AGAINST = (
    "missed",
    "unsaid",
    "open_",
    "loose",
    "unit_clash",
    "parent_clash",
    "rival_share",
    "none_share",
    "link_short",
    "stale",
    "negated",
    "reported",
)


@dataclass(frozen=True)
class Example:
    company: str
    gold: Record
    rows: Sequence[Features]
    right: Sequence[bool]
    outcomes: Sequence[tuple[Hashable, bool]]

    @property
    def is_written(self) -> bool:
        return "id" in self.gold


def _settings(names: Sequence[str], seed: int, **own: object) -> dict[str, object]:
    directions = [
        1 if name in FOR else -1 if name.startswith(AGAINST) or name.endswith("_behind") else 0 for name in names
    ]
    fixed = {"seed": seed, "deterministic": True, "num_threads": 1, "verbose": -1, "max_bin": 63}
    return fixed | {"monotone_constraints": directions} | own


def fit_ranker(examples: Sequence[Example], seed: int) -> Trees:
    """Maximise the probability of the right candidates together, or of "none" where there is none."""
    rows = [row for example in examples for row in example.rows]
    names = sorted({name for row in rows for name in row})
    sizes = [len(example.rows) for example in examples]
    group = np.repeat(np.arange(len(examples)), sizes)
    right = np.concatenate([example.right for example in examples])
    weight = np.repeat([1 if example.is_written else GENERATED_WEIGHT for example in examples], sizes)

    def objective(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(np.clip(scores, -30, 30))
        chance = odds / (1 + np.bincount(group, odds))[group]
        wanted = odds * right / np.maximum(np.bincount(group, odds * right), 1e-30)[group]
        return weight * (chance - wanted), weight * np.maximum(chance * (1 - chance), 1e-4)

    data = lightgbm.Dataset(as_matrix(rows, names), right, init_score=prior_of(rows))
    own = {"num_leaves": 14, "learning_rate": 0.06, "feature_fraction": 0.3, "lambda_l2": 8, "min_data_in_leaf": 30}
    settings = _settings(names, seed, objective=objective, min_sum_hessian_in_leaf=2, **own)
    return export(lightgbm.train(settings, data, num_boost_round=400), names)


def choices(examples: Sequence[Example], ranker: Trees) -> list[tuple[Example, int, Features]]:
    chosen = []
    for example in examples:
        best, margins = vote(example.outcomes, prior_of(example.rows) + ranker.scores(example.rows))
        chosen.append((example, best, {**example.rows[best], **margins}))
    return chosen


def fit_calibrator(chosen: Sequence[tuple[Example, int, Features]], seed: int) -> Trees:
    rows = [row for _, _, row in chosen]
    names = sorted({name for row in rows for name in row})
    data = lightgbm.Dataset(
        as_matrix(rows, names),
        np.array([example.right[best] for example, best, _ in chosen]),
        weight=[1 if example.is_written else GENERATED_WEIGHT for example, _, _ in chosen],
        init_score=[logit(row["share"]) for row in rows],
    )
    own = {"num_leaves": 6, "learning_rate": 0.03, "feature_fraction": 0.3, "lambda_l2": 10, "min_data_in_leaf": 30}
    return export(lightgbm.train(_settings(names, seed, objective="binary", **own), data, num_boost_round=120), names)


def train_ranker(examples: Sequence[Example], seed: int) -> list[tuple[Example, int, float]]:
    """Save both models. Report, and return, each question's choice and confidence with its company left out."""
    by_size = sorted(
        {e.company for e in examples}, key=lambda company: (-sum(e.company == company for e in examples), company)
    )
    fold_of = {company: rank % FOLDS for rank, company in enumerate(by_size)}
    unseen = [
        choices(
            [e for e in examples if fold_of[e.company] == fold],
            fit_ranker([e for e in examples if fold_of[e.company] != fold], seed),
        )
        for fold in range(FOLDS)
    ]
    judged = []
    for fold, chosen in enumerate(unseen):
        calibrator = fit_calibrator([each for other in unseen[:fold] + unseen[fold + 1 :] for each in other], seed)
        logits = calibrator.scores([row for _, _, row in chosen]) + [logit(row["share"]) for _, _, row in chosen]
        judged += [
            (example, best, 1 / (1 + np.exp(-each))) for (example, best, _), each in zip(chosen, logits, strict=True)
        ]
    _report([each for each in judged if each[0].is_written and each[0].gold["kind"] in ("number", "abstain")])
    save(fit_ranker(examples, seed), RANKER)
    save(fit_calibrator([each for chosen in unseen for each in chosen], seed), CALIBRATOR)
    return judged


def _report(judged: Sequence[tuple[Example, int, float]]) -> None:
    answerable = [example for example, _, _ in judged if example.gold["kind"] != "abstain"]
    print(f"{len(judged)} written questions for a figure; a right program is proposed for", end=" ")
    print(f"{np.mean([any(example.right) for example in answerable]):.1%} of the answerable ones")
    for threshold in (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        right = [
            e.right[best] if confidence >= threshold else e.gold["kind"] == "abstain" for e, best, confidence in judged
        ]
        wrong = [confidence >= threshold and not e.right[best] for e, best, confidence in judged]
        print(f"threshold {threshold}: right {np.mean(right):.1%}, wrong {np.mean(wrong):.1%}")
