"""A search result."""

from dataclasses import dataclass
from typing import Literal

HitKind = Literal["cell", "sentence", "figure"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """A cell, sentence or figure. A cell's text is its row's label, with the columns that best fit the search."""

    id: str
    kind: HitKind
    document: str
    page: int | None
    section: tuple[str, ...]
    text: str
    score: float  # 0 to 1; only comparable within a search
