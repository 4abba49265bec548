"""Fits the network: a softmax over each leaf's candidates and nothing."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

HIDDEN, PASSES, BATCH, RATE = 160, 6, 48, 2e-3


class Network(nn.Module):
    """`tieout.resolve.meaning` repeats this."""

    def __init__(self, features: int, meanings: int) -> None:
        super().__init__()
        self.features, self.meanings = nn.Linear(features, HIDDEN), nn.Linear(meanings, HIDDEN, bias=False)
        self.own, self.rivals = nn.Linear(HIDDEN, HIDDEN // 2), nn.Linear(HIDDEN, HIDDEN // 2, bias=False)
        self.score, self.dropout = nn.Linear(HIDDEN // 2, 1), nn.Dropout(0.25)

    def forward(self, features: torch.Tensor, meanings: torch.Tensor, group: torch.Tensor) -> torch.Tensor:
        hidden = (self.features(features) + self.meanings(self.dropout(meanings))).relu()
        most = hidden.new_zeros(int(group[-1]) + 1, HIDDEN).index_reduce(0, group, hidden, "amax")
        return self.score((self.own(self.dropout(hidden)) + self.rivals(most)[group]).relu())[:, 0]


def fit_network(
    matrix: np.ndarray, meanings: np.ndarray, right: np.ndarray, starts: np.ndarray
) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    mean, spread = matrix[::7].mean(axis=0), matrix[::7].std(axis=0) + 0.1
    network, chance = Network(matrix.shape[1], meanings.shape[1]), np.random.default_rng(0)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.1, fused=True)
    steps = PASSES * (len(starts) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=steps, pct_start=0.1)
    for _ in range(PASSES):
        for rows, group in _batches(starts, chance):
            inputs = (matrix[rows] - mean) / spread, meanings[rows]
            odds = network(*(torch.from_numpy(each).float() for each in inputs), group).clamp(max=30).exp()
            total, wanted = (
                torch.zeros(BATCH).index_add(0, group, odds * each) for each in (1, torch.tensor(right[rows]))
            )
            optimizer.zero_grad()
            (total.log1p() - wanted.where(wanted > 0, 1).log()).mean().backward()
            optimizer.step()
            schedule.step()
    return {name: each.numpy() for name, each in network.state_dict().items()} | {"mean": mean, "spread": spread}


def _batches(starts: np.ndarray, chance: np.random.Generator) -> Iterator[tuple[np.ndarray, torch.Tensor]]:
    """The rows of some leaves' candidates, and the leaf of each."""
    order = chance.permutation(len(starts) - 1)
    for leaves in np.split(order, range(BATCH, len(order), BATCH)):
        rows = [np.arange(starts[leaf], starts[leaf + 1]) for leaf in leaves]
        yield np.concatenate(rows), torch.from_numpy(np.repeat(np.arange(len(rows)), list(map(len, rows))))
