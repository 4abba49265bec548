"""Each part of tieout, and how it is taken away from outside."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from unittest.mock import patch

import numpy as np

from tieout.answer import declining
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact, Ledger
from tieout.program.execute import Result, run
from tieout.quote import candidates
from tieout.quote.features import Matches
from tieout.quote.request import Request
from tieout.resolve import ranking as readings
from tieout.resolve import resolver
from tieout.resolve.reading import Understanding
from tieout.search import index, ranking
from tieout.search.graph import LINK_KINDS, SELF, Graph, graph_of
from tieout.search.texts import Scores

Change = Callable[[Ledger], Ledger]
_likeliest = candidates._likeliest


@dataclass(frozen=True)
class Ablation:
    name: str
    patches: Sequence[AbstractContextManager[object]] = ()
    change: Change | None = None  # to each ledger, which is then indexed anew

    def ledger(self, whole: Ledger) -> Ledger:
        """Indexes are kept by digest, so a changed ledger gets its own."""
        return replace(self.change(whole), digest=f"{whole.digest} {self.name}") if self.change else whole

    @contextmanager
    def applied(self) -> Iterator[None]:
        with ExitStack() as stack:
            for each in self.patches:
                stack.enter_context(each)
            yield


def _only(kinds: Collection[str], ledger: Ledger) -> Ledger:
    """Only what is printed in tables, or in text and figures. A table of words is a table."""
    has_tables, tables = "table" in kinds, {node.id for node in ledger.nodes if node.kind == "table"}
    sentences = tuple(each for each in ledger.sentences if (each.source in tables) == has_tables)
    facts = tuple(fact for fact in ledger.facts if fact.origin in kinds)
    sources = {part.id for part in (*ledger.nodes, *sentences)}
    facts = tuple(fact for fact in facts if fact.source in sources)
    ids = sources | {fact.id for fact in facts}
    links = tuple(each for each in ledger.links if each.source in ids and each.target in ids)
    return replace(ledger, facts=facts, sentences=sentences, links=links, tables=ledger.tables if has_tables else ())


def _without_sections(ledger: Ledger) -> Ledger:
    parts = {name: getattr(ledger, name) for name in ("facts", "tables", "sentences")}
    return replace(ledger, **{name: tuple(replace(each, section=()) for each in own) for name, own in parts.items()})


def _graph_without(kinds: Collection[str], ledger: Ledger) -> Graph:
    graph = graph_of(ledger)
    kept = (graph.edge_kinds == SELF) | ~np.isin(graph.edge_kinds // 2, [LINK_KINDS.index(kind) for kind in kinds])
    return replace(graph, sources=graph.sources[kept], targets=graph.targets[kept], edge_kinds=graph.edge_kinds[kept])


def _without_edges(name: str, kinds: Collection[str], *patches: AbstractContextManager[object]) -> Ablation:
    return Ablation(name, [patch.object(index, "graph_of", partial(_graph_without, kinds)), *patches], copy)


def _sentences_by_vectors(request: Request, matches: Matches, weights: Scores) -> list[tuple[float, int]]:
    alone = copy(matches)
    alone.dense = 3 * matches.dense  # to the scale of words and vectors together, which the ranker expects
    return _likeliest(request, alone, 0 * weights)


def _sentences_by_words(request: Request, matches: Matches, weights: Scores) -> list[tuple[float, int]]:
    alone = copy(matches)
    alone.dense = 0 * matches.dense
    return _likeliest(request, alone, 1.5 * weights)  # to the same scale


class _Unitless(Mapping[str, Fact]):
    def __init__(self, facts: Mapping[str, Fact]) -> None:
        self._facts = facts

    def __getitem__(self, name: str) -> Fact:
        return replace(self._facts[name], unit=None)

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)


def _run_whatever_the_units(program: str, facts: Mapping[str, Fact], literals: Collection[Decimal]) -> Result:
    try:
        return run(program, facts, literals)
    except ProgramError:
        return run(program, _Unitless(facts), literals)


def _uncalibrated(understanding: Understanding) -> Understanding:
    return replace(understanding, readings=[replace(r, confidence=r.probability) for r in understanding.readings])


def _no_objection(*_: object) -> None:
    return None


WHOLE = Ablation("The whole system")
TEXT_ONLY = Ablation("Text only", change=partial(_only, ("text", "figure")))
TABLES_ONLY = Ablation("Tables only", change=partial(_only, ("table",)))
DENSE_ONLY = Ablation(
    "Dense only",
    [
        patch.multiple(ranking, _fused=lambda _, dense: ranking.by_rank(dense), LABEL_WEIGHT=0),
        patch.object(candidates, "_likeliest", _sentences_by_vectors),
    ],
)
SPARSE_ONLY = Ablation(
    "Sparse only",
    [
        patch.object(ranking, "_fused", lambda sparse, _: ranking.by_rank(sparse)),
        patch.object(candidates, "_likeliest", _sentences_by_words),
    ],
)
NO_HIERARCHY = Ablation(
    "No hierarchy", [patch.object(ranking, "LEVEL_WEIGHTS", (0, 0, sum(ranking.LEVEL_WEIGHTS)))], _without_sections
)
_POOLING = patch.dict(os.environ, TIEOUT_GRAPH_MODEL="pooling")

OF_SEARCH = (
    TEXT_ONLY,
    TABLES_ONLY,
    DENSE_ONLY,
    SPARSE_ONLY,
    NO_HIERARCHY,
    _without_edges("No graph", LINK_KINDS, _POOLING),  # with no neighbours, pooling leaves each vector as it is
    *(_without_edges(f"No {kind} edges", [kind]) for kind in LINK_KINDS),
    Ablation(
        "No entity expansion", [patch.object(ranking, "_related", lambda _, each: np.zeros(len(each.units), bool))]
    ),
    Ablation("No TTGNN", [_POOLING]),
)
OF_ANSWERS = (
    TEXT_ONLY,
    TABLES_ONLY,
    DENSE_ONLY,
    SPARSE_ONLY,
    NO_HIERARCHY,
    Ablation("No graph, entities or TTGNN", [_POOLING], partial(replace, links=(), entities=())),
    Ablation("One parse only", [patch.object(readings, "MOST_PARSES", 1)]),
    # Changing the ledgers, if only to copies, keeps out the leaves that the whole system has resolved.
    Ablation("No glossary", [patch.object(resolver, "shipped_glossary", dict)], copy),
    Ablation("No habits", [patch.object(resolver, "habit_score", lambda *_: 0)], copy),
    Ablation("No calibrator", [patch.object(readings, "calibrated", _uncalibrated)]),
    Ablation(
        "No constraints",
        [
            patch.object(readings, "run", _run_whatever_the_units),
            patch.multiple(readings, check=_no_objection, check_divisors=_no_objection),
            patch.object(declining, "wrong_currency", _no_objection),
        ],
    ),
)
