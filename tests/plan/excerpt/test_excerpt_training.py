"""From a published answer to a network that proposes it."""

import pytest

from tests.support.excerpts import NOTE
from tieout.plan.excerpt.network import Network
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.planner import History, Proposer
from tieout.plan.excerpt.shapes import SHAPES
from training.excerpt.drills import drilled
from training.excerpt.examples import derived_scenes, examples_of
from training.excerpt.gold import Excerpt, Gold

FALL = Gold(question="How did towage move?", answer=-0.2, tolerance=1e-6, numbers=frozenset({120, 150}))
SHARE = Gold(question="How big are ferries?", answer=0.575, tolerance=1e-6, numbers=frozenset({460, 800}))
EXCERPT = Excerpt("finqa", NOTE, [[FALL], [SHARE]])


def test_a_derivation_is_found_from_the_published_numbers():
    scene, _, found = next(derived_scenes(EXCERPT))
    assert SHAPES[found[0].shape].template == "growth({new}, {old})"
    assert [scene.operands[place].facts[0].text for place in found[0].picked] == ["120", "150"]


def test_every_drill_has_a_derivation():
    found = [bool(derivations) for _, _, derivations in derived_scenes(drilled(EXCERPT))]
    assert found
    assert all(found)


def test_what_torch_learns_numpy_proposes():
    pytest.importorskip("torch", reason="training needs torch")
    from training.excerpt import pointer

    words = ["<padding>", "<unknown>", "move", "big", *(f"word{n}" for n in range(pointer.WORD))]
    vocabulary = {word: row for row, word in enumerate(words)}
    examples = examples_of(EXCERPT, vocabulary)
    weights = pointer.fit([examples] * 120, pointer.initial_weights(examples[0], words, seed=0), seed=0)
    proposer = Proposer([Network(weights)], vocabulary)
    for gold in (FALL, SHARE):
        candidates, _ = proposer.propose([gold.question], Page([NOTE]), History())
        assert gold.accepts(candidates[0].value)
