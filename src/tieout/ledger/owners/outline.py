"""The texts that stand over a document's cells, any of which may name their owner."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tieout.core.ledger import Fact, Ledger, Table
from tieout.ledger.owners.sums import Sums, sums_of

HEADINGS_READ = 4
INTRODUCTION_READ = 240  # characters


class Role(IntEnum):
    LABEL = 0
    BLOCK = 1
    COLUMN = 2
    TITLE = 3
    HEADING = 4  # the nearest
    OUTER_HEADING = 5
    INTRODUCTION = 6


class Caption(NamedTuple):
    """A text over some of a table's cells."""

    table: int
    role: Role
    text: str
    parent: int  # the caption that it stands under, or -1


@dataclass(slots=True)
class Series:
    """The figures of a row that differ only in their period, and so have one owner."""

    table: int
    label: int
    column: int  # its innermost header, or -1
    facts: list[Fact] = field(default_factory=list)


class Outline:
    """Captions, series and tables refer to each other by their positions in these lists."""

    def __init__(self, ledger: Ledger) -> None:
        self.tables: list[Table] = []
        self.captions: list[Caption] = []
        self.series: list[Series] = []
        self.around: list[list[int]] = []  # for each table, the captions over all of it, nearest first
        cells: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in ledger.facts:
            cells[fact.source].append(fact)
        for table in ledger.tables:
            if table.id in cells:
                self._add_table(table, cells[table.id])

    @cached_property
    def sums(self) -> Sums:
        """How the series add up, judged by the first figure of each."""
        return sums_of([series.facts[0] for series in self.series])

    @cached_property
    def figures(self) -> list[list[Hashable]]:
        """For each series, what it shares with the cells that print the same figures, where that is hardly chance."""
        return [[figure for fact in series.facts if (figure := _telling(fact))] for series in self.series]

    @cached_property
    def twins(self) -> list[int]:
        """For each series, a number that it shares with those that print the same figure."""
        twins: list[int] = []
        first: dict[Hashable, int] = {}
        count = 0
        for figures in self.figures:
            known = [first[figure] for figure in figures if figure in first]
            twins.append(known[0] if known else count)
            count += not known
            for figure in figures:
                first.setdefault(figure, twins[-1])
        return twins

    @property
    def rows(self) -> list[list[int]]:
        """The series of each printed row."""
        numbers = range(len(self.series))
        return [list(row) for _, row in groupby(numbers, lambda number: self.series[number].label)]

    def within(self, series: Series) -> list[int]:
        """The captions over a series inside its table: the row's, then the column's, each outermost first."""
        return self._chains[series.label] + self._chains[series.column]

    @cached_property
    def _chains(self) -> dict[int, list[int]]:
        """Each caption after those that it stands under."""
        chains: dict[int, list[int]] = {-1: []}
        for number, caption in enumerate(self.captions):
            chains[number] = [*chains[caption.parent], number]
        return chains

    def _add_table(self, table: Table, facts: Sequence[Fact]) -> None:
        number = len(self.tables)
        known: dict[tuple[Caption, int], int] = {}

        def add(role: Role, texts: Iterable[str], parent: int = -1, row: int = 0) -> int:
            for text in texts:
                caption = Caption(number, role, text, parent)
                parent = known.setdefault((caption, row), len(self.captions))
                if parent == len(self.captions):
                    self.captions.append(caption)
            return parent

        around = [
            (Role.TITLE, "" if table.title in table.section[-1:] else table.title),
            (Role.INTRODUCTION, table.introduction[:INTRODUCTION_READ]),
            *((Role.HEADING, text) for text in table.section[-1:]),
            *((Role.OUTER_HEADING, text) for text in reversed(table.section[-HEADINGS_READ:-1])),
        ]
        self.tables.append(table)
        self.around.append([add(role, [text]) for role, text in around if text])
        headers = _headers(dict.fromkeys(fact.qualifier for fact in facts))
        columns = {qualifier: add(Role.COLUMN, texts) for qualifier, texts in headers.items()}
        labels: dict[int, int] = {}
        series: dict[tuple[int, str], Series] = {}
        for fact in facts:
            row = fact.position[0]
            if (row, fact.qualifier) not in series:
                if row not in labels:
                    labels[row] = add(Role.LABEL, [fact.label], add(Role.BLOCK, fact.path), row)
                series[row, fact.qualifier] = Series(number, labels[row], columns[fact.qualifier])
            series[row, fact.qualifier].facts.append(fact)
        self.series += series.values()


def _telling(fact: Fact) -> Hashable:
    digits = fact.text.strip("$()% ").rstrip("0.,")
    if len(digits) < 3 or fact.unit == "percent":
        return None
    return abs(float(fact.value)), fact.end, fact.label[:4] if len(digits) < 4 else ""


def _headers(qualifiers: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each column's words, cut in two where the columns form a grid: two headers, each over the same two others."""
    cuts = {
        text: [(text[:at], text[at + 1 :]) for at, letter in enumerate(text[:100]) if letter == " "]
        for text in qualifiers
    }
    under: defaultdict[str, set[str]] = defaultdict(set)
    over: defaultdict[str, set[str]] = defaultdict(set)
    for upper, lower in (cut for options in cuts.values() for cut in options):
        under[upper].add(lower)
        over[lower].add(upper)
    return {
        text: next(
            (cut for cut in reversed(options) if len(under[cut[0]]) > 1 and len(over[cut[1]]) > 1),
            (text,) if text else (),
        )
        for text, options in cuts.items()
    }
