"""Search against flat chunks, schema search, and the size of the index."""

import os
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from statistics import fmean
from unittest.mock import patch

from benchmarks.bench import Bench, Table, Target, at_least
from benchmarks.retrieval.cases import SETS, scopes_of
from benchmarks.retrieval.flat import flat_index
from benchmarks.retrieval.ranks import FOUND, MEASURES, NDCG, RECALL, TOP, Ranks, ranks_of, scores
from benchmarks.retrieval.schema import schema_table
from benchmarks.retrieval.sizes import size_table
from benchmarks.stats import mean_with_interval, p_value, paired
from tieout.core.hit import Hit
from tieout.core.ledger import Ledger
from tieout.search.retrieve import search
from tieout.store.database import Database
from tieout.store.derive import Original

OURS = "tieout"
SIZED = 5  # filings of each format


def run(bench: Bench) -> Iterator[Table | Target]:
    for name in SETS:
        rankings = _rankings(bench, name)
        yield _table(f"retrieval {name}", rankings)
        found = 100 * fmean(scores(FOUND, rankings[OURS]))
        figure = f"Gold evidence in the top {TOP}, `{name}`, {len(rankings[OURS])} questions"
        yield at_least(figure, 90, found)
    yield schema_table(original for original, _ in _annual_reports(bench, "us"))
    yield size_table(
        {"HTML": _annual_reports(bench, "us", SIZED), "PDF": _annual_reports(bench, "financebench", SIZED)}
    )


def _rankings(bench: Bench, name: str) -> Mapping[str, Sequence[Ranks]]:
    rankings = defaultdict(list)
    for scope in (scope for scope in scopes_of(bench, name) if scope.with_evidence):
        ledgers, flat = scope.ledgers, flat_index(scope, bench.work)
        systems = {
            OURS: partial(_search, "ttgnn", ledgers),
            "With plain pooling": partial(_search, "pooling", ledgers),
            "Flat chunks, BM25": flat.by_words,
            "Flat chunks, vectors": flat.by_vectors,
        }
        for system, find in systems.items():
            rankings[system] += [ranks_of(case.gold.evidence, find(case.words, TOP)) for case in scope.with_evidence]
    return rankings


def _search(graph_model: str, ledgers: Sequence[Ledger], words: str, limit: int) -> list[Hit]:
    with patch.dict(os.environ, TIEOUT_GRAPH_MODEL=graph_model):
        return search(ledgers, words, limit)


def _table(name: str, rankings: Mapping[str, Sequence[Ranks]]) -> Table:
    ours, *others = everyone = list(rankings.values())
    rows = [[measure, *(mean_with_interval(scores(measure, each)) for each in everyone)] for measure in MEASURES]
    lengths = (fmean(sum(map(len, ranks.texts)) for ranks in each) for each in everyone)
    rows.append([f"Characters in the top {TOP}", *(f"{length:,.0f}" for length in lengths)])
    for measure in (RECALL, NDCG):
        tests = (paired(scores(measure, ours), scores(measure, each)) for each in others)
        rows.append([f"{measure}, p against {OURS}", "", *map(p_value, tests)])
    return Table(name, (f"{len(ours)} questions", *rankings), rows)


def _annual_reports(bench: Bench, folder: str, most: int | None = None) -> Iterator[tuple[Original, Ledger]]:
    with closing(Database(bench.library(folder))) as database:
        names = [entry.name for entry in database.entries() if entry.profile.form == "10-K"]
        for name in random.Random(0).sample(names, len(names))[:most]:
            yield database.original(name), database.ledger(name)
