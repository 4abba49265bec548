"""What is printed on a page, in coordinates where its text is upright and y grows downwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tieout.core.document import Box, Place
from tieout.read.pdf.native import Floats

ASCENT, DESCENT = 0.85, 0.22  # a line's reach above and below its baseline, in ems


@dataclass(frozen=True, slots=True)
class Frame:
    """A way of holding a page: turned clockwise by some quarter turns from how the file stores it."""

    page: int
    crop: Box  # the visible part, in PDF coordinates: left, bottom, right, top
    rotation: int  # the quarter turns with which a viewer shows the page
    turns: int

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.crop[2] - self.crop[0], self.crop[3] - self.crop[1]
        return (height, width) if self.turns % 2 else (width, height)

    def points(self, stored: Floats) -> Floats:
        """Points in PDF coordinates, as seen in this frame."""
        left, bottom, right, top = self.crop
        x, y = stored[:, 0], stored[:, 1]
        clockwise = (x - left, top - y, right - x, y - bottom)
        return np.array((clockwise[-self.turns], clockwise[1 - self.turns])).T

    def boxes(self, stored: Floats) -> Floats:
        if not len(stored):
            return stored
        one, other = self.points(stored[:, :2]), self.points(stored[:, 2:])
        return np.hstack((np.minimum(one, other), np.maximum(one, other)))

    def place(self, box: Box, anchor: tuple[float, float]) -> Place:
        """The place of a box in this frame, on the page as a viewer shows it."""
        (left, top, right, bottom), (x, y), (width, height) = box, anchor, self.size
        for _ in range((self.rotation - self.turns) % 4):
            left, top, right, bottom, x, y = height - bottom, left, height - top, right, height - y, x
            width, height = height, width
        shown = (round(left, 1), round(top, 1), round(right, 1), round(bottom, 1))
        return Place(f"p{self.page}x{abs(round(x))}y{abs(round(y))}", self.page, shown)


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    italic: bool = False
    space: float = 0  # the width of the spaces typed before it
    raised: bool = False


class Span:
    """Words on one line with no more than a space between them: a cell, or a line of a paragraph."""

    __slots__ = ("baseline", "bold", "italic", "left", "marks", "right", "size", "text", "words")

    def __init__(self, words: list[Word], text: str, marks: tuple[str, ...] = ()) -> None:
        self.words, self.text, self.marks = words, text, marks
        level = lettered = words
        if len(words) > 1:
            level = [word for word in words if not word.raised] or words
            lettered = [word for word in level if len(word.text) > 1] or level
        middle = lettered[len(lettered) // 2]
        self.left, self.right = words[0].left, level[-1].right
        self.baseline, self.size = middle.baseline, middle.size
        self.bold: bool = middle.bold and all(word.bold for word in lettered)
        self.italic: bool = middle.italic and all(word.italic for word in lettered)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def box(self) -> Box:
        return self.left, self.baseline - ASCENT * self.size, self.right, self.baseline + DESCENT * self.size


class Rule(NamedTuple):
    """A horizontal line, or the edge of a row's shading."""

    y: float
    left: float
    right: float
    drawn: bool  # false for the edge of a shading


class Picture(NamedTuple):
    box: Box
    drawn: bool  # a vector chart, whose labels are typed around it; an image holds its own


@dataclass(slots=True)
class Sheet:
    """The text of a page that runs in one direction. Most pages are one sheet."""

    frame: Frame
    spans: list[Span]
    rules: list[Rule] = field(default_factory=list)  # top to bottom
    pictures: list[Picture] = field(default_factory=list)


def enclose(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def place_of(spans: list[Span], frame: Frame) -> Place:
    """Anchored where the first span starts on its baseline, which only the file decides."""
    first = spans[0]
    return frame.place(first.box if len(spans) == 1 else enclose(s.box for s in spans), (first.left, first.baseline))
