"""Fits the weights of the cues: a linear softmax over each leaf's candidates and nothing."""

import numpy as np
from scipy import optimize, sparse

PENALTY, STEPS = 1.5, 45


def softmax_gradient(scores: np.ndarray, right: np.ndarray, group: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The loss, its gradient and each candidate's chance. Nothing has a score of zero, and is right where none is."""
    odds = np.exp(np.minimum(scores, 30))
    total, wanted = 1 + np.bincount(group, odds), np.bincount(group, odds * right)
    chances, is_met = odds / total[group], np.bincount(group, right) > 0
    loss = np.log(total).sum() - np.log(wanted[is_met] + 1e-30).sum()
    return loss, chances - right * odds / np.maximum(wanted, 1e-30)[group], chances


def fit_habits(cues: sparse.csr_matrix, plain: np.ndarray, right: np.ndarray, group: np.ndarray) -> np.ndarray:
    """`plain` holds the main features, so that the cues learn only what those leave over."""
    used = np.unique(cues.indices)
    base = np.hstack([(plain - plain.mean(axis=0)) / (plain.std(axis=0) + 1e-6), np.ones((len(plain), 1))]) / 10
    inputs, group = sparse.hstack([cues[:, used], base], "csr", np.float32), np.unique(group, return_inverse=True)[1]
    penalties = np.r_[np.full(len(used), PENALTY), np.zeros(base.shape[1])]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient, _ = softmax_gradient(inputs @ weights.astype(np.float32), right, group)
        return loss + penalties @ weights**2 / 2, gradient.astype(np.float32) @ inputs + penalties * weights

    found = optimize.minimize(
        objective, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    )
    weights = np.zeros(cues.shape[1], np.float32)
    weights[used] = found.x[: len(used)]
    return weights
