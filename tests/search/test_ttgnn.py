"""`python -m tests.search.test_ttgnn` stores the outputs of the torch model afresh."""

from pathlib import Path

import numpy as np

from tests.support.narrative import annual
from tieout.models.vectors import unit_rows
from tieout.search.graph import EDGE_KINDS, NODE_KINDS, SELF, Graph, graph_of
from tieout.search.ttgnn import shipped_weights, ttgnn

STORED = Path(__file__).with_name("ttgnn_torch.npz")
ARRAYS = ("vectors", "kinds", "sources", "targets", "edge_kinds")


def test_numpy_gives_what_torch_geometric_gave():
    with np.load(STORED) as stored:
        graph = Graph({}, *(stored[name] for name in ARRAYS))
        assert np.abs(stored["outputs"] - graph.vectors).max() > 0.5
        np.testing.assert_allclose(ttgnn(graph, stored), stored["outputs"], atol=1e-5)


def test_the_shipped_model_gives_a_row_something_of_its_table():
    graph = graph_of(annual())
    row, table = next((graph.nodes[f.id], graph.nodes[f.source]) for f in annual().facts if f.label == "Bank charges")
    changed = graph.vectors.copy()
    changed[table] = -changed[table]
    other = Graph(graph.nodes, changed, graph.kinds, graph.sources, graph.targets, graph.edge_kinds)
    before, after = ttgnn(graph, shipped_weights()), ttgnn(other, shipped_weights())
    assert before[row] @ graph.vectors[row] > 0.3
    assert before[row] @ after[row] < 0.999


def store_torch_outputs():
    """Of a small model with random weights, on a random graph with every kind of node and edge."""
    import torch

    from training.ttgnn import TTGNN, as_data

    torch.manual_seed(1)
    chance, nodes, width = np.random.default_rng(1), 12, 6
    edges = [(node, node, SELF) for node in range(nodes)]
    edges += [(*chance.integers(nodes, size=2), kind % EDGE_KINDS) for kind in range(33)]
    targets, sources, edge_kinds = np.array(sorted(edges)).T.copy()
    vectors = unit_rows(chance.normal(size=(nodes, width)))
    graph = Graph({}, vectors, np.arange(nodes) % len(NODE_KINDS), sources, targets, edge_kinds)
    model = TTGNN(width, hidden=8).eval().requires_grad_(False)
    for weight in model.parameters():
        weight.normal_(std=0.4)
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    outputs = model(as_data(graph), torch.from_numpy(vectors)).numpy()
    np.savez_compressed(STORED, outputs=outputs, **weights, **{name: getattr(graph, name) for name in ARRAYS})


if __name__ == "__main__":
    store_torch_outputs()
