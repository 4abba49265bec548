"""The table-text graph network: three GATv2 layers with edge types, as PyTorch Geometric defines them, in numpy."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from tieout.models import WEIGHTS
from tieout.models.vectors import Vectors, unit_rows
from tieout.search.graph import Graph

LAYERS = 3
NEGATIVE_SLOPE = 0.2
TTGNN_FILE = WEIGHTS / "ttgnn.npz"
Weights = Mapping[str, Vectors]


@cache
def shipped_weights() -> Weights:
    with np.load(TTGNN_FILE) as arrays:
        return dict(arrays)


def ttgnn(graph: Graph, weights: Weights) -> Vectors:
    """Each node's own vector, corrected by what is around it. It stays in the space that queries are embedded in."""
    # Nodes and edges run along the last axis, where numpy sums runs of them ten times as fast.
    states = weights["narrow.weight"] @ graph.vectors.T + weights["node_kinds.weight"][graph.kinds].T
    for layer in range(LAYERS):
        states += np.maximum(_attend(graph, states, weights, f"layers.{layer}"), 0)
    return unit_rows(np.asarray(graph.vectors + states.T @ weights["widen.weight"].T, np.float32))


def _attend(graph: Graph, states: Vectors, weights: Weights, layer: str) -> Vectors:
    def linear(name: str) -> Vectors:
        return weights[f"{layer}.{name}.weight"] @ states + weights[f"{layer}.{name}.bias"][:, None]

    attention, first_edges = weights[f"{layer}.att"][0], graph.first_edges
    by_head = (*attention.shape, len(graph.sources))
    messages = linear("lin_l").take(graph.sources, axis=1)
    mixed = linear("lin_r").take(graph.targets, axis=1)
    mixed += messages
    mixed += (weights[f"{layer}.lin_edge.weight"] @ weights["edge_kinds.weight"].T).take(graph.edge_kinds, axis=1)
    np.maximum(mixed, NEGATIVE_SLOPE * mixed, out=mixed)
    logits = (attention[:, None] @ mixed.reshape(by_head))[:, 0]
    shares = np.exp(logits - np.maximum.reduceat(logits, first_edges, axis=1)[:, graph.targets])
    shares /= np.add.reduceat(shares, first_edges, axis=1)[:, graph.targets]
    weighted = (messages.reshape(by_head) * shares[:, None]).reshape(messages.shape)
    return np.asarray(np.add.reduceat(weighted, first_edges, axis=1) + weights[f"{layer}.bias"][:, None], np.float32)
