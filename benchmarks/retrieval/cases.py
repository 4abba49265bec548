"""A set's questions, grouped by the filings that a search for them covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import Bench
from tieout.core.ledger import Ledger
from tieout.evaluate.gold import Question, read_set
from tieout.language.scope import scoped
from tieout.store.database import Database

SETS = ("us/analyst", "financebench/questions")


@dataclass(frozen=True)
class Case:
    gold: Question
    words: str  # the question after its earlier turns, with "it" for a company's name


@dataclass(frozen=True)
class Scope:
    """Questions on the same filings, which are then loaded and indexed once."""

    library: Path
    database: Database
    names: Sequence[str]
    cases: Sequence[Case]

    @property
    def ledgers(self) -> list[Ledger]:
        return [self.database.ledger(name) for name in self.names]

    @property
    def with_evidence(self) -> list[Case]:
        return [case for case in self.cases if case.gold.evidence]


def scopes_of(bench: Bench, name: str) -> Iterator[Scope]:
    lines = read_set(bench.file(name)).values()
    return scopes_in(bench.library(name), (line for line in lines if isinstance(line, Question)))


def scopes_in(library: Path, questions: Iterable[Question]) -> Iterator[Scope]:
    """A question covers the documents that it lists, or else those of the companies that it names."""
    with closing(Database(library)) as database:
        groups = defaultdict(list)
        for gold in questions:
            turns = " ".join([*(turn.question for turn in gold.turns), gold.question])
            words, entries = scoped(turns, database.entries(gold.documents))
            groups[tuple(entry.name for entry in entries)].append(Case(gold, words))
        for names in sorted(groups):
            yield Scope(library, database, names, groups[names])
