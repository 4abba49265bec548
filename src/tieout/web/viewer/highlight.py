"""Where the viewer finds a figure or sentence."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rectangle:
    """A part of a PDF's page, in fractions of its width and height."""

    page: int
    left: float
    top: float
    width: float
    height: float
    figure: bool  # the figure itself, as against a line of its sentence


@dataclass(frozen=True, slots=True)
class Highlight:
    page: int
    rectangles: tuple[Rectangle, ...] = ()  # none for markup, which carries its own marks
