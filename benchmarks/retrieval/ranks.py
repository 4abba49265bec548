"""How well a list of results holds a question's gold evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log2
from typing import Protocol

from tieout.evaluate.gold import Evidence
from training.evidence import prints

TOP = 20
BUDGET = 3000  # characters; results differ in length, and a long one holds more by chance


class Result(Protocol):
    """A hit, or a baseline's chunk."""

    @property
    def document(self) -> str: ...
    @property
    def page(self) -> int | None: ...
    @property
    def text(self) -> str: ...


@dataclass(frozen=True)
class Ranks:
    pieces: Sequence[Sequence[int]]  # for each piece of evidence, the ranks of the results that show it, from 1
    texts: Sequence[str] = ()  # of the results

    def recall(self, k: int) -> float:
        return sum(rank <= k for rank in self._firsts) / len(self.pieces)

    def recall_within(self, characters: int) -> float:
        return self.recall(sum(end <= characters for end in accumulate(map(len, self.texts))))

    def precision(self, k: int) -> float:
        return len({rank for ranks in self.pieces for rank in ranks if rank <= k}) / k

    def reciprocal(self) -> float:
        return 1 / min(self._firsts) if self._firsts else 0

    def ndcg(self, k: int) -> float:
        """A result gains only by showing a new piece. At best those come first, with one for each piece not found."""
        gaining = set(self._firsts)
        wanted = len(gaining) + len(self.pieces) - len(self._firsts)
        ideal = sum(1 / log2(1 + rank) for rank in range(1, min(wanted, k) + 1))
        return sum(1 / log2(1 + rank) for rank in gaining if rank <= k) / ideal

    @property
    def _firsts(self) -> list[int]:
        return [min(ranks) for ranks in self.pieces if ranks]


FOUND, RECALL, NDCG = f"Some evidence in the top {TOP}", f"Recall at {TOP}", "NDCG at 10"
MEASURES: Mapping[str, Callable[[Ranks], float]] = {
    FOUND: lambda ranks: ranks.recall(TOP) > 0,
    f"All evidence in the top {TOP}": lambda ranks: ranks.recall(TOP) == 1,
    "Recall at 1": lambda ranks: ranks.recall(1),
    "Recall at 5": lambda ranks: ranks.recall(5),
    "Recall at 10": lambda ranks: ranks.recall(10),
    RECALL: lambda ranks: ranks.recall(TOP),
    f"Recall in the first {BUDGET:,} characters": lambda ranks: ranks.recall_within(BUDGET),
    "Precision at 10": lambda ranks: ranks.precision(10),
    "MRR": Ranks.reciprocal,
    NDCG: lambda ranks: ranks.ndcg(10),
}


def ranks_of(evidence: Sequence[Evidence], results: Sequence[Result]) -> Ranks:
    pieces = [[rank for rank, result in enumerate(results, 1) if shows(result, piece)] for piece in evidence]
    return Ranks(pieces, [result.text for result in results])


def shows(result: Result, evidence: Evidence) -> bool:
    """By its words where the gold has them, as a figure is often printed twice; otherwise by its page."""
    if evidence.text:
        return prints(result.text, evidence.text)
    return (result.document, result.page) == (evidence.doc, evidence.page)


def scores(measure: str, rankings: Sequence[Ranks]) -> list[float]:
    return list(map(MEASURES[measure], rankings))
