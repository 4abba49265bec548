"""How tieout did on a set of questions or claims whose right answers are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tieout.core.answer import Answer
from tieout.core.verdict import Verdict

Outcome = Literal["right", "wrong", "declined"]
_Asking = Literal["reading", "retrieval", "planning", "ranking", "execution", "wording", "llm", "untraced"]
_Checking = Literal["claims", "figures", "words", "history"]
Stage = Literal["input", _Asking, _Checking, "gate"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure, with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Graded:
    """One line of a set, and what tieout made of it. One that is not right has the `stage` at fault, and `why`."""

    id: str  # its own, or else its line's number
    category: str | None
    text: str  # the question, or the answer that was checked
    expected: str
    outcome: Outcome = "wrong"
    stage: Stage | None = None
    why: str | None = None
    reply: Answer | Verdict | None = None  # None where the line was refused, as too long for example
    milliseconds: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    figures: Mapping[str, Estimate]
    stages: Mapping[Stage, int]  # the number of misses at each, most first
    items: tuple[Graded, ...]
