"""Questions as the network's inputs, each with the programs that it should propose."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tieout.core.quantity import Quantity
from tieout.plan.excerpt.candidates import execute
from tieout.plan.excerpt.network import Choices, Inputs, choices_of, inputs_of
from tieout.plan.excerpt.operands import Step
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.scene import Scene
from tieout.plan.excerpt.shapes import SHAPES
from tieout.plan.excerpt.wording import Question, tokens, word_class
from training.excerpt.derivations import Derivation, derivations
from training.excerpt.gold import Excerpt, Gold

FEWEST_SOURCES = 4  # companies or pages whose questions use a word, for it to be learned


@dataclass(frozen=True)
class Example:
    inputs: Inputs
    choices: Choices
    shapes: list[int]  # of each derivation
    picks: list[list[tuple[int, int]]]  # of each derivation: a choice and its operand, for each slot


def vocabulary_of(excerpts: Sequence[Excerpt]) -> list[str]:
    uses = {
        (word_class(token), excerpt.ledger.name.split("-")[0])
        for excerpt in excerpts
        for turns in excerpt.conversations
        for gold in turns
        for token in (*tokens(gold.question), "?")
    }
    counts = Counter(word for word, _ in uses)
    return ["<padding>", "<unknown>", *sorted(word for word, count in counts.items() if count >= FEWEST_SOURCES)]


def examples_of(excerpt: Excerpt, vocabulary: Mapping[str, int]) -> list[Example]:
    return [_example(scene, found, vocabulary) for scene, _, found in derived_scenes(excerpt) if found]


def derived_scenes(excerpt: Excerpt) -> Iterator[tuple[Scene, Gold, list[Derivation]]]:
    """Each turn, seen after the right programs of the turns before it."""
    page = Page([excerpt.ledger])
    for turns in excerpt.conversations if page.facts else ():
        steps: list[Step | None] = []
        for count, gold in enumerate(turns, 1):
            question = Question.of([turn.question for turn in turns[:count]])
            scene = Scene(question, page.operands(question, steps), tuple(steps))
            found = derivations(scene, gold)
            yield scene, gold, found
            steps.append(_step(scene, found[0]) if found and count < len(turns) else None)


def _step(scene: Scene, derivation: Derivation) -> Step | None:
    shape, operands = SHAPES[derivation.shape], tuple(scene.operands[place] for place in derivation.picked)
    match execute(shape, operands, derivation.magnitudes, scene.question):
        case program, Quantity(value=value, unit=unit):
            return Step(shape, operands, program, value, unit)
    return None


def _example(scene: Scene, found: Sequence[Derivation], vocabulary: Mapping[str, int]) -> Example:
    partial: dict[tuple[int, tuple[int, ...]], int] = {}
    picks = [
        [(partial.setdefault((shape, picked[:slot]), len(partial)), place) for slot, place in enumerate(picked)]
        for shape, picked, _ in found
    ]
    inputs, choices = inputs_of(scene, vocabulary), choices_of(scene, list(partial))
    return Example(Inputs(*map(_packed, inputs)), Choices(*map(_packed, choices)), [d.shape for d in found], picks)


def _packed(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float16) if array.dtype.kind == "f" else array
