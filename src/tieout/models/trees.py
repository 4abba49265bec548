"""Gradient-boosted trees, trained with LightGBM and run with numpy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.models import WEIGHTS

Features = Mapping[str, float]


@dataclass(frozen=True)
class Trees:
    """All the trees' nodes in flat arrays. A leaf is a node whose children are itself."""

    names: Sequence[str]
    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float32]
    children: NDArray[np.int32]  # (nodes, 2): where to go at or under the threshold, and over it
    value: NDArray[np.float32]

    def scores(self, rows: Sequence[Features]) -> NDArray[np.float32]:
        """Raw scores. A feature that a row leaves out is 0."""
        return self.scores_of_matrix(as_matrix(rows, self.names))

    def scores_of_matrix(self, matrix: NDArray[np.float32]) -> NDArray[np.float32]:
        nodes = np.tile(self.roots, len(matrix))
        offsets = np.repeat(np.arange(len(matrix)) * matrix.shape[1], len(self.roots))
        walking = np.arange(len(nodes))
        cells, children = matrix.ravel(), self.children.ravel()
        while len(walking):
            here = nodes[walking]
            onward = children[2 * here + (cells[offsets[walking] + self.feature[here]] > self.threshold[here])]
            nodes[walking] = onward
            walking = walking[onward != here]
        return np.asarray(self.value[nodes].reshape(len(matrix), len(self.roots)).sum(axis=1), np.float32)


def as_matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    columns = {name: column for column, name in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)), np.float32)
    for line, row in zip(matrix, rows, strict=True):
        known = [name for name in row if name in columns]
        line[[columns[name] for name in known]] = [row[name] for name in known]
    return matrix


@cache
def load_trees(name: str) -> Trees:
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        return Trees(**{**arrays, "names": arrays["names"].tolist()})
