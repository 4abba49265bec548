"""A ledger's graph as arrays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.ledger.rows import row_words, rows_of
from tieout.models.vectors import Vectors, static_vectors, unit_rows

NODE_KINDS = ("section", "paragraph", "table", "figure", "cells")
LINK_KINDS = ("structural", "reference", "semantic", "temporal", "accounting")
# Each link is an edge both ways, as a row needs its table as much as the table its rows. Each node also sees itself.
EDGE_KINDS = 2 * len(LINK_KINDS) + 1
SELF = EDGE_KINDS - 1
REFERENCE = 2 * LINK_KINDS.index("reference")  # from what refers to what it refers to
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Graph:
    """The cells of a row have the same words, so they share a node. Edges are in the order of their targets."""

    nodes: Mapping[str, int]  # by id; a sentence, and a fact in one, has the node of its paragraph
    vectors: Vectors  # of each node's own words
    kinds: Indices
    sources: Indices
    targets: Indices
    edge_kinds: Indices

    @property
    def first_edges(self) -> Indices:
        return np.searchsorted(self.targets, np.arange(len(self.kinds)))

    def pooled(self) -> Vectors:
        """Each node's own vector with the mean of its neighbours': the graph's use with no model."""
        around = np.add.reduceat(self.vectors.T.take(self.sources, axis=1), self.first_edges, axis=1)
        return unit_rows(self.vectors + unit_rows(around.T))


def graph_of(ledger: Ledger) -> Graph:
    rows = rows_of(ledger)
    nodes = {node.id: number for number, node in enumerate(ledger.nodes)}
    nodes |= {cell.id: number for number, row in enumerate(rows, len(ledger.nodes)) for cell in row}
    parts: list[Fact | Sentence] = [*ledger.sentences, *ledger.facts]
    for part in parts:
        if part.source in nodes:
            nodes.setdefault(part.id, nodes[part.source])
    kinds = [NODE_KINDS.index(node.kind) for node in ledger.nodes] + [NODE_KINDS.index("cells")] * len(rows)
    links = [(link.kind, link.source, link.target) for link in ledger.links]
    links += [("structural", row[0].source, row[0].id) for row in rows]
    forward = [(nodes[source], nodes[target], 2 * LINK_KINDS.index(kind)) for kind, source, target in links]
    vectors = static_vectors().embed([*_node_texts(ledger), *map(row_words, rows)])
    return Graph(nodes, vectors, np.array(kinds, np.intp), *_edges(forward, len(kinds)))


def _edges(forward: Sequence[tuple[int, int, int]], nodes: int) -> tuple[Indices, Indices, Indices]:
    """Sources, targets and kinds: each link both ways, and each node to itself, once each."""
    starts, ends, kinds = np.array(forward, np.intp).reshape(-1, 3).T
    each, shape = np.arange(nodes), (nodes, nodes, EDGE_KINDS)
    ways = (ends, starts, kinds), (starts, ends, kinds + 1), (each, each, np.full(nodes, SELF))
    ordered = np.unique(np.concatenate([np.ravel_multi_index(way, shape) for way in ways]))
    targets, sources, kinds = map(np.ascontiguousarray, np.unravel_index(ordered, shape))
    return sources, targets, kinds


def _node_texts(ledger: Ledger) -> list[str]:
    texts = defaultdict(list, {table.id: [table.title, table.introduction] for table in ledger.tables})
    for sentence in ledger.sentences:
        texts[sentence.source].append(sentence.text)
    return [" ".join(texts.get(node.id, [node.title])) for node in ledger.nodes]
