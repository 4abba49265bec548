"""What a check finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tieout.core.answer import Citation

Label = Literal["accurate", "hallucination", "contradiction", "unverified"]
Status = Literal["supported", "wrong", "unsupported"]
Diagnosis = Literal[
    "period", "year_to_date", "owner", "basis", "row", "scale", "sign", "direction", "arithmetic", "value", "absent"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    """One thing that a text asserts. `start` and `end` are its offsets in that text."""

    text: str
    start: int
    end: int
    kind: Literal["figure", "direction", "words"]
    status: Status
    correction: str | None = None  # what the sources have instead
    diagnosis: Diagnosis | None = None  # None where it is supported, or the sources cannot settle it
    note: str = ""
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """The result of checking a text. `score` is its reliability index, from 0 to 1."""

    label: Label
    score: float
    reason: str
    reliability: Mapping[str, object] = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()

    def __str__(self) -> str:
        return f"{self.label}: {self.reason}"
