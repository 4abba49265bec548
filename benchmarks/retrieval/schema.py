"""Schema search: whether a metric's name finds its row. A filing's XBRL tags are the gold, so they are hidden."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Table
from benchmarks.retrieval.flat import Chunk, FlatIndex
from benchmarks.retrieval.ranks import TOP, Ranks
from benchmarks.stats import mean_with_interval
from tieout.core.document import Document
from tieout.core.ledger import Ledger
from tieout.ledger.build import build_ledger
from tieout.ledger.rows import Row, row_words, rows_of
from tieout.read import read
from tieout.search.retrieve import search
from tieout.store.derive import Original

METRICS = tomllib.loads(Path(__file__).with_name("metrics.toml").read_text("utf-8"))
Finder = Callable[[str], Sequence[Row]]


def schema_table(filings: Iterable[Original]) -> Table:
    found: dict[tuple[str, str], dict[str, list[Ranks]]] = defaultdict(lambda: defaultdict(list))
    for original in filings:
        document = read(original.content, original.filename)
        printed = tagged_figures(document)
        finders = finders_of(build_ledger(untagged(document), original.name, f"{original.digest} untagged"))
        for group, words, concepts in _searches():
            if gold := {figure for concept in concepts for figure in printed.get(concept, ())}:
                for system, finder in finders.items():
                    found[group][system].append(right_rows(finder(words), gold))
    rows = [
        (*group, system, len(ranks), *(mean_with_interval([each.recall(k) for each in ranks]) for k in (1, 3)))
        for group, systems in found.items()
        for system, ranks in systems.items()
    ]
    return Table(
        "schema search", ("Rows of the", "Asked by", "System", "Searches", "First row right", "In the top 3"), rows
    )


def tagged_figures(document: Document) -> Mapping[str, set[str]]:
    """By concept, the digits of the cells that are tagged with it for the whole company."""
    figures = defaultdict(set)
    for cell in (cell for block in document.blocks for row in block.rows for cell in row):
        for tag in cell.tags:
            if tag.value and not tag.members:
                figures[tag.concept.rpartition(":")[2]].add(_digits(cell.text))
    return figures


def untagged(document: Document) -> Document:
    blocks = (
        replace(block, tags=(), rows=tuple(tuple(replace(cell, tags=()) for cell in row) for row in block.rows))
        for block in document.blocks
    )
    return replace(document, blocks=tuple(blocks))


def finders_of(ledger: Ledger) -> Mapping[str, Finder]:
    rows = rows_of(ledger)
    by_id = {cell.id: row for row in rows for cell in row}
    # A chunk for each row, named by its first cell.
    labels = FlatIndex([Chunk(row[0].id, row[0].page, row_words(row)) for row in rows])
    return {
        "tieout": lambda words: [by_id[hit.id] for hit in search([ledger], words, TOP) if hit.kind == "cell"],
        "Labels, BM25": lambda words: [by_id[label.document] for label in labels.by_words(words, TOP)],
        "Labels, vectors": lambda words: [by_id[label.document] for label in labels.by_vectors(words, TOP)],
    }


def right_rows(rows: Sequence[Row], gold: Collection[str]) -> Ranks:
    """By their figures, as a row that is printed again is seldom tagged again. One figure alone may be chance."""
    shared = (len({_digits(cell.text) for cell in row}.intersection(gold)) for row in rows)
    return Ranks([[rank for rank, count in enumerate(shared, 1) if count >= min(2, len(gold))]])


def _searches() -> Iterator[tuple[tuple[str, str], str, list[str]]]:
    for place, metrics in METRICS.items():
        yield from (((place, "its name"), name, concepts) for name, _, concepts in metrics)
        yield from (((place, "other words"), words, concepts) for _, words, concepts in metrics)


def _digits(text: str) -> str:
    return text.strip("$()%−- ")
