"""Questions and their answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

PlannerChoice = Literal["auto", "local", "llm"]  # auto: the LLM, if there is one, where the local planner falls short


@dataclass(frozen=True, slots=True)
class Turn:
    """An earlier exchange of a conversation."""

    question: str
    answer: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """A cell, sentence or figure that an answer uses, as it is printed."""

    id: str
    document: str
    page: int | None
    kind: Literal["cell", "sentence", "figure", "feed"]
    text: str
    row: str | None = None
    column: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Point:
    """One of the values of an answer that has several."""

    label: str
    company: str | None
    period: str | None
    value: Decimal
    unit: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Alternative:
    """Another reading of a question, with what it would give. It is never the answer."""

    reading: str
    text: str
    value: Decimal | Literal["yes", "no"] | None
    unit: str | None
    program: str | None
    citations: tuple[Citation, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The reply to a question. `text` leads with the answer, or says why there is none and what would help."""

    status: Literal["answered", "abstained", "error"]
    text: str
    value: Decimal | Literal["yes", "no"] | None = None
    unit: str | None = None
    confidence: float = 0.0
    program: str | None = None
    steps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    series: tuple[Point, ...] = ()
    reliability: Mapping[str, object] = field(default_factory=dict)
    citations: tuple[Citation, ...] = ()
    planner: Literal["local", "llm"] = "local"  # which one made it
    tokens: int = 0  # sent to and received from LLMs for this question, whichever planner made the answer
    unverified: bool = False  # it is an LLM's general knowledge, which no source bears out
    reading: str | None = None  # how the question was read: the figure, whose, on what basis, for when
    alternatives: tuple[Alternative, ...] = ()  # at most three, the likeliest first

    def __str__(self) -> str:
        return self.text
