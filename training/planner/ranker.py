"""Fit the ranker, and then its calibration on companies that the ranker has not seen."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass

import lightgbm
import numpy as np
import torch

from tieout.models.trees import Features, Trees, as_matrix
from tieout.plan.rank import CALIBRATOR, RANKER_FILE, Ranker, logit, prior_of, standardised, vote
from training.corpus import Record
from training.trees import export, save

FOLDS = 4
NETWORKS, UNITS, EPOCHS, BATCH = 6, 96, 28, 32
GENERATED_WEIGHT = 0.5
LEAST_SPREAD = 0.3  # so that a rare flag is not blown up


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

    @property
    def weight(self) -> float:
        return 1 if self.is_written else GENERATED_WEIGHT


Choice = tuple[Example, int, Features]  # a question, its best candidate, and what the calibrator knows of that


def fit_ranker(examples: Sequence[Example], seeds: range) -> Ranker:
    rows = [row for example in examples for row in example.rows]
    names = sorted({name for row in rows for name in row})
    matrix = as_matrix(rows, names)
    centre, spread = matrix.mean(axis=0), np.maximum(matrix.std(axis=0), LEAST_SPREAD)
    inputs, prior = torch.tensor(standardised(matrix, centre, spread)), torch.tensor(prior_of(rows))
    layers = [_fit_network(examples, inputs, prior, seed) for seed in seeds]
    hidden, hidden_bias, output, output_bias = ([each[n] for each in layers] for n in range(4))
    mean_output = np.concatenate(output, axis=1)[0] / len(seeds)
    return Ranker(
        names, centre, spread, np.concatenate(hidden).T, np.concatenate(hidden_bias), mean_output, np.mean(output_bias)
    )


def _fit_network(examples: Sequence[Example], inputs: torch.Tensor, prior: torch.Tensor, seed: int) -> list[np.ndarray]:
    """Maximise the probability of the right candidates together, or of "none" where there is none."""
    torch.manual_seed(seed)
    sizes = np.array([len(example.rows) for example in examples])
    places = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
    right = torch.tensor(np.concatenate([example.right for example in examples]))
    weights = torch.tensor([example.weight for example in examples])
    nn = torch.nn
    network = nn.Sequential(
        nn.Dropout(0.12), nn.Linear(inputs.shape[1], UNITS), nn.ReLU(), nn.Dropout(0.2), nn.Linear(UNITS, 1)
    )
    batches = len(examples) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=EPOCHS * batches)
    for _ in range(EPOCHS):
        for batch in np.array_split(torch.randperm(len(examples)).numpy(), batches):
            rows = np.concatenate([places[number] for number in batch])
            owner = torch.tensor(np.repeat(np.arange(len(batch)), sizes[batch]))
            odds = (network(inputs[rows])[:, 0] + prior[rows]).clamp(-30, 30).exp()
            everything = torch.ones(len(batch)).index_add(0, owner, odds)
            wanted = torch.zeros(len(batch)).index_add(0, owner, odds * right[rows])
            loss = ((everything / torch.where(wanted > 0, wanted, 1)).log() * weights[batch]).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return [parameter.detach().numpy() for parameter in network.parameters()]


def choices(examples: Sequence[Example], ranker: Ranker) -> list[Choice]:
    votes = (vote(example.outcomes, ranker.scores(example.rows)) for example in examples)
    return [(e, best, {**e.rows[best], **margins}) for e, (best, margins) in zip(examples, votes, strict=True)]


def fit_calibrator(chosen: Sequence[Choice], seed: int) -> Trees:
    """Trees that correct the winner's share of the vote into the probability that it is right."""
    rows = [row for _, _, row in chosen]
    names = sorted({name for row in rows for name in row})
    data = lightgbm.Dataset(
        as_matrix(rows, names),
        np.array([example.right[best] for example, best, _ in chosen]),
        weight=[example.weight for example, _, _ in chosen],
        init_score=[logit(row["share"]) for row in rows],
    )
    settings = {"objective": "binary", "seed": seed, "deterministic": True, "num_threads": 1, "verbose": -1}
    shape = {"num_leaves": 6, "learning_rate": 0.03, "feature_fraction": 0.3, "lambda_l2": 10, "min_data_in_leaf": 30}
    return export(lightgbm.train(settings | shape, data, num_boost_round=150), names)


def train_ranker(examples: Sequence[Example], seed: int) -> None:
    """Save both models, and report how they do on each company when it is left out."""
    torch.set_num_threads(1)
    by_size = Counter(example.company for example in examples).most_common()
    fold_of = {company: rank % FOLDS for rank, (company, _) in enumerate(by_size)}
    unseen = []
    for fold in range(FOLDS):
        ranker = fit_ranker([e for e in examples if fold_of[e.company] != fold], range(seed, seed + NETWORKS // 3))
        unseen.append(choices([e for e in examples if fold_of[e.company] == fold], ranker))
    judged = []
    for fold, chosen in enumerate(unseen):
        calibrator = fit_calibrator([each for other in unseen[:fold] + unseen[fold + 1 :] for each in other], seed)
        logits = calibrator.scores([row for _, _, row in chosen]) + [logit(row["share"]) for _, _, row in chosen]
        judged += [(e, best, 1 / (1 + np.exp(-each))) for (e, best, _), each in zip(chosen, logits, strict=True)]
    _report([each for each in judged if each[0].is_written and each[0].gold["kind"] in ("number", "abstain")])
    np.savez_compressed(RANKER_FILE, **asdict(fit_ranker(examples, range(seed, seed + NETWORKS))))
    save(fit_calibrator([each for chosen in unseen for each in chosen], seed), CALIBRATOR)


def _report(judged: Sequence[tuple[Example, int, float]]) -> None:
    proposed = np.mean([any(example.right) for example, _, _ in judged if example.gold["kind"] != "abstain"])
    print(f"{len(judged)} questions for a figure; a right program is proposed for {proposed:.1%} of the answerable")
    for threshold in (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        right = [e.right[best] if sure >= threshold else e.gold["kind"] == "abstain" for e, best, sure in judged]
        wrong = [sure >= threshold and not e.right[best] for e, best, sure in judged]
        print(f"threshold {threshold}: right {np.mean(right):.1%}, wrong {np.mean(wrong):.1%}")
