"""The chance that a reading's result is right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tieout.core.quantity import Quantity
from tieout.models.trees import Features, Trees, load_trees
from tieout.resolve.reading import Reading, Understanding

CALIBRATOR = "answer_confidence"
CAUTION = 0.5  # its odds are multiplied by this, as other writers' questions are harder than those that it is fitted on


def calibrated(understanding: Understanding) -> Understanding:
    """With each reading's confidence, and the surest first."""
    if not understanding.readings:
        return understanding
    chances = chances_of(load_trees(CALIBRATOR), [features_of(each, understanding) for each in understanding.readings])
    pairs = zip(understanding.readings, chances, strict=True)
    readings = (replace(reading, confidence=chance) for reading, chance in pairs)
    return replace(understanding, readings=sorted(readings, key=lambda each: -each.confidence))


def chances_of(model: Trees, readings: Sequence[Features]) -> list[float]:
    """Different results are seldom both right, so their chances may not come to more than one."""
    chances = 1 / (1 + np.exp(-model.scores(readings)) / CAUTION)
    return [float(each) for each in chances / max(1, chances.sum())]


def features_of(reading: Reading, understanding: Understanding) -> dict[str, float]:
    query, result, figures = reading.parse.query, reading.result, reading.program.figures
    nodes, parsed = list(query.walk()), sum(each.probability for each in understanding.parses)
    others = [each.probability for each in understanding.readings if each is not reading]
    return {
        "read": reading.probability,
        "read_as_parsed": reading.probability / parsed,
        "read_share": reading.probability / (reading.probability + sum(others) + 1e-6),
        "read_rival": max(others, default=0),
        "resolved": reading.program.probability,
        "weakest": min(each.weakest for each in figures),
        "dropped": len(reading.parse.dropped),
        "parsed_in_all": parsed,
        "parsed_as_words": understanding.in_words * (not query.wants_words),
        "is_unresolved": understanding.problem is not None,
        "leaves": len(query.leaves),
        "leaf_words": max((len(leaf.words().split()) for leaf in query.leaves), default=0),
        "has_owner": any(node.spans("of") for node in nodes),
        "has_basis": any(node.spans("basis") for node in nodes),
        "is_selection": any(node.name == "each" for node in nodes),
        "is_move": any(each.since or each.measure.is_move for each in figures),
        "is_figure": isinstance(result.value, Quantity),
        "is_verdict": isinstance(result.value, bool),
        "is_of_lines": all(fact.line for fact in result.facts.values()),
        "is_from_prose": any(fact.origin != "table" for fact in result.facts.values()),
    }
