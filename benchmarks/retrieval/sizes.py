"""What it takes to make a filing searchable."""

import time
import tracemalloc
from collections.abc import Iterable, Mapping
from statistics import median

from benchmarks.bench import Table
from tieout.core.ledger import Ledger
from tieout.search.index import GRAPH_MODELS, Index
from tieout.store.derive import Original, derived_of


def size_table(samples: Mapping[str, Iterable[tuple[Original, Ledger]]]) -> Table:
    sizes = [[sizes_of(*filing) for filing in sample] for sample in samples.values()]
    rows = [(name, *(f"{median(each[name] for each in sample):,.0f}" for sample in sizes)) for name in sizes[0][0]]
    return Table("index size", ("Median 10-K", *samples), rows)


def sizes_of(original: Original, ledger: Ledger) -> dict[str, float]:
    started = time.process_time()
    index = _built(ledger)
    seconds = time.process_time() - started
    tracemalloc.start()
    traced = _built(ledger)  # again, as tracing slows it
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del traced
    derived = derived_of(ledger, indexed=True)
    passages = sum(len(terms.encode()) + len(packed) for terms, packed in derived.indexed.passages)
    return {
        "Sentences and rows": len(index.units),
        "Nodes of the graph": len(index.graph.kinds),
        "Edges, both ways and to itself": len(index.graph.sources),
        "The file, kB": len(original.content) / 1e3,
        "Its stored ledger, kB": len(derived.packed) / 1e3,
        "Its passages, terms and codes in a large library, kB": (passages + len(derived.indexed.codes)) / 1e3,
        "Its index in memory, kB": held / 1e3,
        "Building that index, ms of CPU": seconds * 1e3,
    }


def _built(ledger: Ledger) -> Index:
    index = Index(ledger, GRAPH_MODELS[0])
    index.levels  # noqa: B018 (it is built on first use)
    return index
