"""A small pointer network: it reads the question, picks a shape, and points at an operand for each slot.

The arithmetic is written once, for numpy in the product and for torch in training.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tieout.plan.excerpt.scene import LABEL_WORDS, Scene
from tieout.plan.excerpt.shapes import MOST_SLOTS, ROLES, SHAPES

Array = Any  # numpy's or torch's
BARRED = -1e4
PADDING, UNKNOWN = 0, 1  # rows of the word table


class Inputs(NamedTuple):
    """Questions, padded to one size."""

    words: Array  # (question, token)
    token_traits: Array  # (question, token, trait)
    match: Array  # (question, channel, operand, token)
    named: Array  # (question, operand, token)
    traits: Array  # (question, operand, trait)
    label_words: Array  # (question, operand, word)
    present: Array  # (question, operand)
    last_shape: Array  # (question,)


class Choices(NamedTuple):
    """Slots to fill, each with what its program has picked so far."""

    question: Array  # (choice,)
    slot: Array  # (choice,)
    role: Array  # (choice,)
    last: Array  # (choice, operand): 1 at the operand picked last
    relations: Array  # (choice, operand, relation): to the last two picked
    covered: Array  # (choice, token): how well those picked account for each token
    allowed: Array  # (choice, operand)


class Reading(NamedTuple):
    """What the network makes of its inputs."""

    inputs: Inputs
    shapes: Array  # (question, shape): logits
    gist: Array
    cues: Array
    operands: Array


def inputs_of(scene: Scene, vocabulary: Mapping[str, int]) -> Inputs:
    labels = np.full((len(scene.operands), LABEL_WORDS), PADDING)
    for row, words in zip(labels, scene.label_words(), strict=True):
        row[: len(words)] = [vocabulary.get(word, UNKNOWN) for word in words]
    question = np.array([vocabulary.get(word, UNKNOWN) for word in scene.words()])
    present = np.ones(len(labels), np.float32)
    parts = (question, scene.token_traits, scene.match, scene.named, scene.traits, labels, present, scene.last_shape)
    return Inputs(*(np.asarray(part)[None] for part in parts))


def choices_of(scene: Scene, partial: Sequence[tuple[int, tuple[int, ...]]]) -> Choices:
    """For programs given as the place of their shape and of the operands picked so far."""
    places = np.arange(len(scene.operands))
    groups = np.array([operand.is_group for operand in scene.operands])
    rows = []
    for number, picked in partial:
        shape, (second_last, last) = SHAPES[number], (-1, -1, *picked)[-2:]
        role = shape.roles[len(picked)]
        allowed = groups == (role == "group")
        allowed[[] if shape.repeats else list(picked)] = False
        relations = np.hstack([scene.relations.to(last), scene.relations.to(second_last)])
        covered = scene.named[list(picked)].max(axis=0, initial=0)
        slot = number * MOST_SLOTS + len(picked)
        rows.append((0, slot, ROLES.index(role), (places == last).astype("f"), relations, covered, allowed.astype("f")))
    return Choices(*map(np.array, zip(*rows, strict=True)))


@cache
def _neighbours(length: int) -> Array:
    """Matrices that give each token the one before it, the one after, and fading means of all on either side."""
    gap = np.subtract.outer(np.arange(length), np.arange(length))
    fading = 0.25 * 0.8 ** np.abs(gap)
    return np.array([gap == 1, gap == -1, fading * (gap > 0), fading * (gap < 0)], np.float32)


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    arrays: Any = np  # or torch
    dropout: Callable[[Array], Array] = lambda values: values

    def read(self, inputs: Inputs) -> Reading:
        real = (inputs.words != PADDING)[..., None]
        tokens = self._tokens(inputs, real)
        latest = inputs.token_traits[..., :1]
        pooled = [self._rectify(self.arrays.amax(tokens * part, 1)) for part in (real, latest)]
        gist = self._layer("gist", *pooled, self.weights["last_shape"][inputs.last_shape])
        operands = self._operands(inputs, tokens, gist)
        found = self.arrays.amax(operands * inputs.present[..., None], 1)
        shapes = self._linear("shapes", self.dropout(self._layer("outlook", self.dropout(gist), found)))
        cues = self._linear("cues", tokens) * real
        return Reading(inputs, shapes, self._linear("aim", gist), cues, self._linear("key", operands))

    def point(self, reading: Reading, choices: Choices) -> Array:
        """Logits over the operands, for each choice."""
        named, operands = reading.inputs.named[choices.question], reading.operands[choices.question]
        last, cues = choices.last[:, None], reading.cues[choices.question]
        half = cues.shape[-1] // 2
        unexplained = cues[..., :half] * (1 - choices.covered[..., None])
        shared = cues[..., half:] * (last @ named).swapaxes(1, 2)
        slot = self.weights["slot"][choices.slot] + self.weights["role"][choices.role]
        progress = self._linear("progress", (last @ operands)[:, 0], unexplained.sum(1), shared.sum(1))
        state = self._linear("slot_in", slot) + reading.gist[choices.question] + progress
        fit = operands + self._linear("fit", choices.relations, named @ self._join(unexplained, shared))
        hidden = self._layer("judge", self._rectify(fit + state[:, None]))
        logits = (hidden @ self._linear("slot_out", slot, self._rectify(state))[..., None])[..., 0]
        return logits + BARRED * (1 - choices.allowed)

    def _tokens(self, inputs: Inputs, real: Array) -> Array:
        neighbours = self.arrays.asarray(_neighbours(inputs.words.shape[1]))
        tokens = self._linear("token", self.dropout(self.weights["words"][inputs.words]), inputs.token_traits) * real
        for layer in ("context1", "context2"):
            tokens = tokens + self.dropout(self._layer(layer, tokens, *(side @ tokens for side in neighbours))) * real
        return tokens

    def _operands(self, inputs: Inputs, tokens: Array, gist: Array) -> Array:
        """Each operand gathers the states of the tokens that it matches, so it knows where the question names it."""
        count, channels, size, length = inputs.match.shape
        offered = self._linear("offer", tokens).reshape(count, length, channels, -1).swapaxes(1, 2)
        gathered = (inputs.match @ offered).swapaxes(1, 2).reshape(count, size, -1)
        label = self.dropout(self.weights["label_words"][inputs.label_words].sum(2))
        own = self._linear("operand", inputs.traits, gathered, label) + self._linear("asked", gist)[:, None]
        operands = self._rectify(own) * inputs.present[..., None]
        rivals = self._linear("rivals", self.arrays.amax(operands, 1))[:, None]
        return operands + self._rectify(self._linear("compare", operands) + rivals)

    def _join(self, *parts: Array) -> Array:
        return self.arrays.concatenate(parts, -1) if len(parts) > 1 else parts[0]

    def _linear(self, name: str, *parts: Array) -> Array:
        return self._join(*parts) @ self.weights[name] + self.weights[f"{name}_bias"]

    def _layer(self, name: str, *parts: Array) -> Array:
        return self._rectify(self._linear(name, *parts))

    def _rectify(self, values: Array) -> Array:
        return values.clip(min=0)
