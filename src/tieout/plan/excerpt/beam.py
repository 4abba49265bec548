"""The likeliest programs under the networks, found a slot at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tieout.plan.excerpt.network import Network, choices_of, inputs_of
from tieout.plan.excerpt.scene import Floats, Scene
from tieout.plan.excerpt.shapes import SHAPES

WIDTH = 24
HOPELESS = math.log(3e-4)  # of the best program's likelihood


@dataclass(frozen=True, slots=True)
class Sketch:
    """A shape and the operands in its slots, by their places."""

    shape: int
    picked: tuple[int, ...]
    terms: tuple[float, ...]  # the log likelihood of the shape, then of each operand
    likelihood: float  # its logarithm

    @property
    def complete(self) -> bool:
        return len(self.picked) == len(SHAPES[self.shape].slots)


def search(scene: Scene, networks: Sequence[Network], vocabulary: Mapping[str, int]) -> list[Sketch]:
    inputs = inputs_of(scene, vocabulary)
    readings = [(network, network.read(inputs)) for network in networks]
    shapes = _consensus([reading.shapes for _, reading in readings])[0].tolist()
    beam = _best([Sketch(shape, (), (term,), term) for shape, term in enumerate(shapes)])
    while partial := [sketch for sketch in beam if not sketch.complete]:
        choices = choices_of(scene, [(sketch.shape, sketch.picked) for sketch in partial])
        terms = _consensus([network.point(reading, choices) for network, reading in readings])
        totals = np.where(choices.allowed, terms + np.array([[sketch.likelihood] for sketch in partial]), -np.inf)
        beam = [sketch for sketch in beam if sketch.complete]
        for row, place in zip(*np.unravel_index(np.argsort(-totals, axis=None)[:WIDTH], totals.shape), strict=True):
            if choices.allowed[row, place]:
                old, term = partial[row], float(terms[row, place])
                beam.append(Sketch(old.shape, (*old.picked, int(place)), (*old.terms, term), old.likelihood + term))
        beam = _best(beam)
    return _best(_merged(beam))


def _consensus(logits: Sequence[Floats]) -> Floats:
    """The logarithm of the networks' mean probability."""
    odds = np.exp(logits - np.max(logits, axis=-1, keepdims=True))
    return np.asarray(np.log((odds / odds.sum(axis=-1, keepdims=True)).mean(axis=0) + 1e-20))


def _best(sketches: Sequence[Sketch]) -> list[Sketch]:
    ranked = sorted(sketches, key=lambda sketch: -sketch.likelihood)[:WIDTH]
    return [sketch for sketch in ranked if sketch.likelihood > ranked[0].likelihood + HOPELESS]


def _merged(sketches: Sequence[Sketch]) -> list[Sketch]:
    """A sum is the same program in any order, so its orders pool their likelihood."""
    merged: dict[tuple[int, tuple[int, ...]], Sketch] = {}
    for sketch in sketches:
        key = sketch.shape, tuple(sorted(sketch.picked)) if SHAPES[sketch.shape].unordered else sketch.picked
        if first := merged.get(key):
            sketch = replace(first, likelihood=float(np.logaddexp(first.likelihood, sketch.likelihood)))
        merged[key] = sketch
    return list(merged.values())
