"""The parts of a query that are one figure: a leaf, arithmetic on leaves, or a move over time."""

from tieout.resolve.figures.figure import Figure
from tieout.resolve.figures.nodes import figures_of, moves_of, together

__all__ = ["Figure", "figures_of", "moves_of", "together"]
