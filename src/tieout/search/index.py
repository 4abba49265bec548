"""What a ledger is searched by, at three levels. Each part is built when it is first used, and then kept."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tieout.core.errors import InputError
from tieout.core.ledger import Fact, Ledger, Profile, Sentence
from tieout.ledger.rows import Row, row_words, rows_of
from tieout.models.vectors import Vectors, static_vectors, unit_rows
from tieout.models.words import terms
from tieout.search.acronyms import acronyms_in, spelled_out
from tieout.search.graph import Graph, Indices, graph_of
from tieout.search.texts import Scores, Texts
from tieout.search.ttgnn import shipped_weights, ttgnn

Key = TypeVar("Key", bound=Hashable)
KEPT_INDEXES = 24
GRAPH_MODELS = ("ttgnn", "pooling")  # the default first


class Grouped(NamedTuple, Generic[Key]):
    """The distinct keys of some items, and which of them each item has."""

    keys: list[Key]
    of_item: Indices

    def each(self, score: Callable[[Key], float]) -> Scores:
        """For every item, worked out only once for each key."""
        return np.array([score(key) for key in self.keys], np.float32)[self.of_item]


def grouped(keys: Sequence[Key]) -> Grouped[Key]:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return Grouped(list(numbers), np.array([numbers[key] for key in keys], np.intp))


@dataclass(frozen=True)
class Level:
    """The sections, the blocks, or the units themselves."""

    texts: Texts
    vectors: Vectors
    of_unit: Indices  # which of them each unit is in


class Index:
    """A ledger's units are its sentences, then the rows of its tables."""

    def __init__(self, ledger: Ledger, graph_model: str) -> None:
        self.ledger, self._graph_model = ledger, graph_model

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.ledger)

    @cached_property
    def units(self) -> list[Sentence | Fact]:
        """A row's first cell stands for it."""
        return [*self.ledger.sentences, *(row[0] for row in self.rows)]

    @cached_property
    def acronyms(self) -> Mapping[str, list[str]]:
        return acronyms_in(sentence.text for sentence in self.ledger.sentences)

    @cached_property
    def unit_texts(self) -> Texts:
        columns = (" ".join(dict.fromkeys(cell.qualifier for cell in row)) for row in self.rows)
        rows = (f"{row_words(row)} {headers}" for row, headers in zip(self.rows, columns, strict=True))
        sentences = (sentence.text for sentence in self.ledger.sentences)
        return Texts([spelled_out(text, self.acronyms) for text in chain(sentences, rows)])

    @cached_property
    def labels(self) -> Grouped[frozenset[str]]:
        """The terms of each row's label."""
        return grouped([frozenset(terms(row[0].label)) for row in self.rows])

    @cached_property
    def lines(self) -> Grouped[tuple[frozenset[str], bool]]:
        """The standard lines of each row, and whether it is in a primary statement."""
        statements = {table.id for table in self.ledger.tables if table.statement}
        lines = (frozenset(cell.line for cell in row if cell.line) for row in self.rows)
        return grouped([(own, row[0].source in statements) for own, row in zip(lines, self.rows, strict=True)])

    @cached_property
    def ends(self) -> Grouped[frozenset[int]]:
        """The fiscal quarters that each row's periods end in, as in `Span.last`."""
        days = {fact.end for fact in self.ledger.facts if fact.end}
        quarters = {day: self.ledger.profile.calendar.nearest_quarter_end(day).last for day in days}
        return grouped([frozenset(quarters[cell.end] for cell in row if cell.end) for row in self.rows])

    @cached_property
    def blocks(self) -> Grouped[str]:
        """The id of each unit's paragraph, table or figure."""
        return grouped([unit.source for unit in self.units])

    @cached_property
    def sections(self) -> Grouped[tuple[str, ...]]:
        """The headings above each unit."""
        return grouped([unit.section for unit in self.units])

    @cached_property
    def sentence_vectors(self) -> Vectors:
        return static_vectors().embed([sentence.text for sentence in self.ledger.sentences])

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.ledger)

    @cached_property
    def unit_nodes(self) -> Indices:
        return np.array([self.graph.nodes[unit.id] for unit in self.units], np.intp)

    @cached_property
    def levels(self) -> tuple[Level, Level, Level]:
        """The sections, the blocks and the units."""
        nodes = ttgnn(self.graph, shipped_weights()) if self._graph_model == "ttgnn" else self.graph.pooled()
        units = self._unit_level(nodes)
        return self._section_level(units.vectors), self._block_level(nodes), units

    def _unit_level(self, nodes: Vectors) -> Level:
        vectors, sentences = nodes[self.unit_nodes], slice(len(self.ledger.sentences))
        vectors[sentences] = unit_rows(vectors[sentences] + self.sentence_vectors)  # their node is their paragraph
        return Level(self.unit_texts, vectors, np.arange(len(self.units)))

    def _block_level(self, nodes: Vectors) -> Level:
        captions = {table.id: f"{table.title} {table.introduction}" for table in self.ledger.tables}
        headings = {unit.source: " ".join(unit.section[-1:]) for unit in self.units}
        sources, of_unit = self.blocks
        texts = self._joined([f"{headings[source]} {captions.get(source, '')}" for source in sources], of_unit)
        return Level(texts, nodes[[self.graph.nodes[source] for source in sources]], of_unit)

    def _section_level(self, unit_vectors: Vectors) -> Level:
        paths, of_unit = self.sections
        titles = [" ".join(path[-3:]) for path in paths]
        contents = np.zeros((len(paths), unit_vectors.shape[1]), np.float32)
        for section, vector in zip(of_unit, unit_vectors, strict=True):  # twice as fast as `np.add.at`
            contents[section] += vector
        vectors = unit_rows(static_vectors().embed(titles) + unit_rows(contents))
        return Level(self._joined(titles, of_unit), vectors, of_unit)

    def _joined(self, titles: Sequence[str], of_unit: Indices) -> Texts:
        texts = [terms(title) for title in titles]
        for group, unit in zip(of_unit, self.unit_texts.terms, strict=True):
            texts[group] += unit
        return Texts(texts)


def graph_model() -> str:
    name = os.environ.get("TIEOUT_GRAPH_MODEL") or GRAPH_MODELS[0]
    if name not in GRAPH_MODELS:
        raise InputError(f"TIEOUT_GRAPH_MODEL cannot be {name!r}: set it to {' or '.join(GRAPH_MODELS)}.")
    return name


_indexes: OrderedDict[tuple[str, str, str, Profile], Index] = OrderedDict()
_lock = threading.Lock()


def index_of(ledger: Ledger) -> Index:
    key = ledger.digest, ledger.name, graph_model(), ledger.profile  # which changes when it is corrected
    with _lock:
        _indexes[key] = index = _indexes.pop(key, None) or Index(ledger, key[2])
        if len(_indexes) > KEPT_INDEXES:
            _indexes.popitem(last=False)
    return index
