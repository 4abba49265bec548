"""Train the table-text graph network: masked nodes and cross-references first, then with questions too.

python -m training.ttgnn DATA_FOLDER
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GATv2Conv

from tieout.core.ledger import Ledger
from tieout.language.scope import scoped
from tieout.models.vectors import static_vectors
from tieout.search.graph import EDGE_KINDS, NODE_KINDS, REFERENCE, Graph, graph_of
from tieout.search.query import query_of
from tieout.search.ttgnn import LAYERS, TTGNN_FILE
from training import corpus
from training.asked import entries_of
from training.evidence import page_evidence, written_evidence
from training.quote_examples import quotation_questions

SEED = 7
HIDDEN, HEADS, EDGE_WIDTH = 64, 4, 8
PRETRAINING_STEPS, STEPS = 100, 700
PAGES, PAGES_A_STEP = 800, 24  # of each public set
MASKED_SHARE = 0.15
SHARPNESS = 15


class TTGNN(nn.Module):
    """`tieout.search.ttgnn` runs these weights, by these names."""

    def __init__(self, width: int, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.narrow, self.widen = nn.Linear(width, hidden, bias=False), nn.Linear(hidden, width, bias=False)
        self.node_kinds, self.edge_kinds = nn.Embedding(len(NODE_KINDS), hidden), nn.Embedding(EDGE_KINDS, EDGE_WIDTH)
        self.layers = nn.ModuleList(
            GATv2Conv(hidden, hidden // HEADS, HEADS, edge_dim=EDGE_WIDTH, add_self_loops=False) for _ in range(LAYERS)
        )
        # It starts as a projection that loses nothing of its subspace, and as a small correction.
        nn.init.orthogonal_(self.narrow.weight, gain=3)
        nn.init.normal_(self.node_kinds.weight, std=0.05)
        nn.init.normal_(self.widen.weight, std=0.002)

    def forward(self, data: Data, vectors: Tensor) -> Tensor:
        states, edges = self.narrow(vectors) + self.node_kinds(data.kinds), self.edge_kinds(data.edge_kinds)
        for layer in self.layers:
            states = states + functional.dropout(layer(states, data.edge_index, edges).relu(), 0.1, self.training)
        return functional.normalize(vectors + self.widen(states))


def as_data(graph: Graph) -> Data:
    return Data(
        x=torch.from_numpy(graph.vectors),
        kinds=torch.from_numpy(graph.kinds),
        edge_index=torch.from_numpy(np.stack([graph.sources, graph.targets])),
        edge_kinds=torch.from_numpy(graph.edge_kinds),
    )


@dataclass(frozen=True)
class Lesson:
    """A graph, with questions and the nodes that answer each."""

    data: Data
    queries: Tensor
    answers: list[list[int]]


def lesson_of(ledger: Ledger, questions: Sequence[tuple[str, Sequence[str]]]) -> Lesson:
    """Each question comes with the ids of its evidence. A row's table is evidence too."""
    graph, tables = graph_of(ledger), {fact.id: fact.source for fact in ledger.facts}
    answered = [(text, ids) for text, ids in questions if 0 < len(ids) <= 12]
    queries = np.array([query_of(text).vector for text, _ in answered], np.float32)
    answers = [
        sorted({graph.nodes[tables.get(node, node)] for node in ids} | {graph.nodes[node] for node in ids})
        for _, ids in answered
    ]
    return Lesson(as_data(graph), torch.from_numpy(queries.reshape(len(answered), graph.vectors.shape[1])), answers)


def joined(lessons: Sequence[Lesson]) -> Lesson:
    batch = Batch.from_data_list([lesson.data for lesson in lessons])
    answers = [
        [int(first) + node for node in nodes]
        for first, each in zip(batch.ptr, lessons, strict=False)
        for nodes in each.answers
    ]
    return Lesson(batch, torch.cat([lesson.queries for lesson in lessons]), answers)


def masked_loss(model: TTGNN, data: Data) -> Tensor:
    """A node whose words are hidden should be guessed from its neighbours."""
    masked = torch.rand(len(data.x)) < MASKED_SHARE
    return (model(data, data.x * ~masked[:, None])[masked] - data.x[masked]).square().sum(1).mean()


def reference_loss(nodes: Tensor, data: Data, strangers: Tensor) -> Tensor:
    """A node should be nearer to what it refers to than to the nodes of another document (InfoNCE)."""
    referring, referred = nodes[data.edge_index[:, data.edge_kinds == REFERENCE]]
    logits = SHARPNESS * torch.cat([(referring * referred).sum(1, keepdim=True), referring @ strangers.T], 1)
    return (logits.logsumexp(1) - logits[:, 0]).sum() / max(len(logits), 1)


def question_loss(nodes: Tensor, lesson: Lesson) -> Tensor:
    """Rows compete with rows, and blocks with blocks, as they do in a search."""
    wanted = torch.zeros(len(lesson.answers), len(nodes), dtype=torch.bool)
    for row, answers in zip(wanted, lesson.answers, strict=True):
        row[answers] = True
    logits, losses = SHARPNESS * lesson.queries @ nodes.T, []
    for kinds in (("cells", "paragraph"), ("table", "paragraph")):
        rivals = torch.isin(lesson.data.kinds, torch.tensor([NODE_KINDS.index(kind) for kind in kinds]))
        among, right = logits[:, rivals], wanted[:, rivals]
        losses.append((among.logsumexp(1) - among.masked_fill(~right, -1e4).logsumexp(1))[right.any(1)])
    return torch.cat(losses).sum() / max(sum(map(len, losses)), 1)


def train(filings: Sequence[Lesson], pages: Sequence[Lesson]) -> TTGNN:
    model = TTGNN(static_vectors().table.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), lr=3e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, STEPS)
    for step in range(STEPS):
        lesson, other = random.sample(filings, 2)
        if step % 2:
            lesson = joined(random.sample(pages, PAGES_A_STEP))
        nodes, strangers = model(lesson.data, lesson.data.x), other.data.x[torch.randint(len(other.data.x), (256,))]
        loss = 0.1 * reference_loss(nodes, lesson.data, strangers)
        if step < PRETRAINING_STEPS or step % 5 == 0:
            loss = loss + masked_loss(model, lesson.data)
        if step >= PRETRAINING_STEPS:
            loss = loss + question_loss(nodes, lesson)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return model.eval()


def filing_lesson(ledger: Ledger, questions: Sequence[corpus.Record]) -> Lesson:
    asked = [
        (scoped(question["question"], entries_of([ledger]))[0], written_evidence(ledger, evidence))
        for question in questions
        for evidence in question.get("evidence", [])[:2]
        if evidence["doc"] == ledger.name and "text" in evidence and not question.get("history")
    ]
    return lesson_of(ledger, asked)


def main(data: Path) -> None:
    random.seed(SEED)
    torch.manual_seed(SEED)
    questions = [*chain(*corpus.written_questions().values()), *quotation_questions()]
    filings = [filing_lesson(ledger, questions) for ledger in corpus.filings(data)]
    pages = [
        lesson_of(ledger, [(question["question"], page_evidence(ledger, question)) for question in page["questions"]])
        for source in ("finqa", "tatqa")
        for ledger, page in islice(corpus.pages(data, source), PAGES)
    ]
    model = train(filings, pages)
    np.savez_compressed(TTGNN_FILE, **{name: weight.numpy() for name, weight in model.state_dict().items()})
    print(f"trained on {sum(len(lesson.answers) for lesson in filings + pages):,} questions")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
