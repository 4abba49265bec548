"""A query's leaves, as what they want."""

from tieout.language.query import Query
from tieout.resolve.measure import Move, Wanted

MOVES: dict[str, Move] = {"change": "change", "growth": "growth"}


def wanted_by(leaf: Query, text: str, move: Move | None = None) -> Wanted:
    return Wanted(leaf.words(), leaf.spans("of"), leaf.spans("basis"), leaf.words("without"), move, text)
